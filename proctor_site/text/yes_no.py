"""Yes and no, as people type them in a cell and as spreadsheets translate TRUE and FALSE."""

import re

_YES = """yes y true t 1 ja j oui sí si sì sim tak да はい 是 예 ✓ ✔ ☑ ✅
    wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz doğru истина"""
_NO = """no n false f 0 nein non não nee nej nei nie нет いいえ 否 아니요 ✗ ✘ ☐ ❌
    falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanlış yanliş ложь"""
_MEANINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_PLACEHOLDER = re.compile(r"[-–—−./]*|#?n/?a|none|null|nil|nan", re.IGNORECASE)


def yes_or_no(text: str) -> bool | None:
    """Returns what a cell such as `Y`, `0` or `FALSCH` says, or None if it says neither yes nor no."""
    # A data frame writes 1 as 1.0, and a phone adds a selector to a tick.
    return _MEANINGS.get(re.sub(r"(?:(?<=\d)[.,]0+|[.!\ufe0f])\Z", "", text.strip().lower()))


def says_nothing(text: str) -> bool:
    """Returns whether a cell that may hold a reason is blank, says no, or has a placeholder such as `-` or `n/a`."""
    return yes_or_no(text) is False or bool(_PLACEHOLDER.fullmatch(text.strip()))
