"""Finding known labels in a text."""

import re
from collections.abc import Iterator, Sequence

from proctor_site import Rejected
from proctor_site_normalizers.choice import Mention, choose, plain_answer
from proctor_site_normalizers.invisibles import tidy

_DECORATION = " \n*_`\"'“”‘’$()[]{}<>.!"
_EMPTY_BOX = re.compile(r"\[ ?\]|\( \)")
_WORD_GAP = re.compile(r"(?<=[^\W_])[\s_-]+(?=[^\W_])")
# Not inside a word ("unpaid", "I'd", "paid_late", "un-paid") or a number ("4.5", "-1", "4/5", "out of 5").
_START = r"(?<![^\W_])(?<![^\W_][_'’])(?<!\bun-)(?!(?<=\d[.,/])\d|(?<=[-−])\d|(?<=out of )\d)"
_END = r"(?![^\W_]|_[^\W_]|(?<=\d)[.,-]\d|(?<=[^\W\d])[+#](?!\w))"

# Labels that are also everyday words count only where no phrase continues them: not in "a cat" or "no doubt".
_EVERYDAY_WORDS = {"a", "i", "no", "none", "not", "other", "neither", "nothing", "all", "both"}
_CONTINUES = re.compile(
    r"""(?x) ['’-]\w | \ (?! (?: is | was | and | n?or | because | since | as | but | seems | fits | would | it | I
        | the | this | that | there | category | label | of\ (?:the\ above|these|them) ) \b ) [^\W_]"""
)
_IN_ABBREVIATION = re.compile(r"\w\.\w|\w-\w")
_AFTER_A_MARKER = re.compile(r"(?i)(?:[:({]|\bis|\boption|\bor)[ *_$\"'`(]*\Z")


class LabelSet:
    def __init__(self, labels: Sequence[str]) -> None:
        self._by_spelling = {tidy(label): label for label in labels}
        self._by_key = {_key(label): label for label in reversed(labels)}
        # The longest first, so that "very positive" is not read as "positive".
        spellings = sorted({*self._by_spelling, *self._by_key}, key=lambda spelling: (-len(spelling), spelling))
        self._pattern = re.compile(f"{_START}(?:{'|'.join(map(_pattern, spellings))}){_END}", re.IGNORECASE)

    def extract(self, text: str) -> str | Rejected:
        """The chosen label, spelled as in the set."""
        if label := self._by_spelling.get(text):
            return label
        answer = plain_answer(text)
        if isinstance(answer, Rejected):
            return answer
        # The brackets of an empty tick box are no decoration.
        label = self._named(answer) or self._named(_EMPTY_BOX.sub("☐", answer).strip(_DECORATION))
        return label or choose(answer, self._mentions(answer), "label")

    def _named(self, text: str) -> str | None:
        return self._by_spelling.get(text) or self._by_key.get(_key(text))

    def _mentions(self, text: str) -> Iterator[Mention]:
        for found in self._pattern.finditer(text):
            label = self._named(found[0])
            if label and not _is_ordinary_use(found, label):
                yield Mention(found.start(), found.end(), label)


def _key(text: str) -> str:
    return _WORD_GAP.sub(" ", tidy(text, "NFKC")).casefold().replace("’", "'")


def _pattern(label: str) -> str:
    return r"[\s_-]+".join(re.sub("['’]", "['’]", re.escape(word)) for word in _WORD_GAP.split(label))


def _is_ordinary_use(found: re.Match[str], label: str) -> bool:
    word, text, (start, end) = found[0], found.string, found.span()
    before = text[max(0, start - 20) : start]
    if len(word) == 1 and word.isalpha():
        if _IN_ABBREVIATION.search(text[max(0, start - 2) : end + 2]):
            return True
        if word != label and word.islower() and not _AFTER_A_MARKER.search(before):
            return True
        if word == "A" and before.rstrip(" *(")[-1:] not in ("", ".", "!", "?", ":", "\n"):
            # A capital in the middle of a sentence is no article.
            return False
    return word.lower() in _EVERYDAY_WORDS and bool(_CONTINUES.match(text, end))
