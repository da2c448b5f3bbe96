"""Splitting text into words, in any script."""

import re

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# With the vowel signs of Indian scripts, which Python does not count as letters.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}]){_LETTER})++")
_ASCII_BREAKS = {code: " " for code in range(128) if not _WORD.match(chr(code))}


def words_of(text: str) -> list[str]:
    """Returns the words in lower case. In Chinese, Japanese and Thai, each character counts as one."""
    return text.lower().translate(_ASCII_BREAKS).split() if text.isascii() else _WORD.findall(text.lower())
