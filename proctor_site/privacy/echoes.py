"""Secrets as a grader or normalizer may repeat them: respelled or cut short, so that no pattern matches any more."""

import re
from collections.abc import Iterable, Mapping

_SHORTEST_ECHO, _SHORTEST_STUB = 6, 4
_ELLIPSIS = re.compile(r" ?[\[(]?(?:…|\.\.\.)")
_END_OF_QUOTATION = re.compile(r"[\"'”’»`]|\s*\Z")


class Echoes:
    """`secrets` have their placeholders. A stub that the `public` texts show anyway is an ordinary word."""

    def __init__(self, secrets: Mapping[str, str], public: Iterable[str] = ()) -> None:
        self._secrets = {secret: mark for secret, mark in secrets.items() if len(secret) > _SHORTEST_STUB}
        self._public = "\n".join(public).lower()
        self._respellings: dict[str, str] = {}
        for secret, placeholder in secrets.items():
            digits = re.sub(r"\D", "", secret)
            for form in [secret, digits, digits.lstrip("0"), *re.split(r"[\s\"':=]+", secret)]:
                if len(form) >= _SHORTEST_ECHO and (form == secret or any(map(str.isdigit, form))):
                    self._respellings[form.lower()] = placeholder

    def without_respellings(self, text: str) -> str:
        lowered = text.lower()
        for echo in sorted((each for each in self._respellings if each in lowered), key=len, reverse=True):
            text = re.sub(re.escape(echo), self._respellings[echo], text, flags=re.IGNORECASE)
        return text

    def removed_from(self, reason: str) -> str:
        """Also without stubs, since a reason may quote only so much of an answer."""
        reason = self.without_respellings(reason)
        pieces, position = [], 0
        for start, end, placeholder in sorted(self._stubs(reason), key=lambda stub: (stub[0], -stub[1])):
            if start >= position:
                pieces += [reason[position:start], placeholder]
            position = max(position, end)
        return "".join([*pieces, reason[position:]])

    def _stubs(self, reason: str) -> Iterable[tuple[int, int, str]]:
        backwards, length = reason[::-1], len(reason)
        for secret, placeholder in self._secrets.items():
            for start, end in _beginnings(secret, reason):
                if self._is_cut(reason, start, end):
                    yield start, end, placeholder
            for start, end in _beginnings(secret[::-1], backwards):
                if _ELLIPSIS.match(backwards, end):
                    yield length - end, length - start, placeholder

    def _is_cut(self, reason: str, start: int, end: int) -> bool:
        # The first dot of an ellipsis may have matched one in the secret.
        if _ELLIPSIS.match(reason, end) or _ELLIPSIS.match(reason, end - 1):
            return True
        stub = reason[start:end].rstrip(" .")
        if reason[start + len(stub) : start + len(stub) + 1].isalnum() or stub.lower() in self._public:
            return False
        return bool(_END_OF_QUOTATION.match(reason, end)) or (len(stub) >= _SHORTEST_ECHO and not stub.isalpha())


def _beginnings(secret: str, text: str) -> Iterable[tuple[int, int]]:
    """Each stretch of the text that starts as the secret does, for as long as the two agree."""
    end = 0
    while (start := text.find(secret[:_SHORTEST_STUB], end)) >= 0:
        end = start + _SHORTEST_STUB
        while end < len(text) and end - start < len(secret) and text[end] == secret[end - start]:
            end += 1
        yield start, end
