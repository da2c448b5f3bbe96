"""A file as readers see it: within the size limit, and decoded whichever way it was saved."""

import json
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from proctor_site.errors import InvalidFile
from proctor_site.text.characters import whole_characters

MAX_FILE_BYTES = 100_000_000
# chardet takes a lone "é" for almost anything, so it is shown only stretches that may be another script, once each.
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}[\x40-\xff]*")
_LEAST_CONFIDENCE = 0.1


class SourceFile:
    """A file that may hold runs. `named` is true when the user named it, rather than its folder."""

    def __init__(self, path: Path, *, named: bool = False, data: bytes | None = None) -> None:
        """`data` stands in for the file's bytes when it is not on disk yet."""
        self.path = path
        self.named = named
        self._given = data

    def head(self) -> str:
        """The first few thousand characters, for telling what kind of file this is without reading it all."""
        data = self._read(8192)
        return data.decode(json.detect_encoding(data), errors="replace")

    @cached_property
    def data(self) -> bytes:
        """All of the file's bytes. Raises `InvalidFile` if it is too large or unreadable."""
        limit = f"the limit is {MAX_FILE_BYTES / 1e6:.0f} MB. Split the suite."
        if (size := self._size()) > MAX_FILE_BYTES:
            raise InvalidFile(f"the file has {size / 1e6:,.0f} MB; {limit}")
        if len(data := self._read(size or MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InvalidFile(f"the file has over {MAX_FILE_BYTES / 1e6:.0f} MB; {limit}")
        return data

    def beside(self, name: str) -> "SourceFile | None":
        """The file of that name in the same folder, which may be a folder of an archive."""
        path = self.path.with_name(name)
        return SourceFile(path) if path.is_file() else None

    def text(self, fallback: str | None = None) -> str:
        """The file as UTF-8, UTF-16 or UTF-32, less any byte order mark; failing that, in the `fallback` encoding."""
        try:
            return self._unicode
        except UnicodeDecodeError as error:
            if fallback:
                return self.data.decode(fallback, errors="replace")
            line = self.data.count(b"\n", 0, error.start) + 1
            raise InvalidFile(
                f"line {line} is not valid {error.encoding.upper()}. Copy the file again, or save it as UTF-8."
            ) from error

    @cached_property
    def guessed_encoding(self) -> str | None:
        """None for Unicode. Otherwise a `fallback` for `text`, which may be wrong and so belongs in a warning."""
        with suppress(UnicodeDecodeError):
            _ = self._unicode
            return None
        import chardet

        sample = b" ".join(dict.fromkeys(_OTHER_SCRIPT.findall(self.data)))
        guess = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
        return guess["encoding"] if guess["confidence"] > _LEAST_CONFIDENCE else "Windows-1252"

    @cached_property
    def _unicode(self) -> str:
        """Kept, because one reader after another may look at it."""
        # Half a surrogate pair is a cut-off emoji, not a damaged file.
        return whole_characters(self.data.decode(json.detect_encoding(self.data), errors="surrogatepass"))

    def _size(self) -> int:
        """0 where only reading can tell."""
        try:
            return self.path.stat().st_size if self._given is None else len(self._given)
        except OSError as error:
            raise _unreadable(error) from error

    def _read(self, count: int) -> bytes:
        if self._given is not None:
            return self._given[:count]
        try:
            with self.path.open("rb") as stream:
                if stream.seekable():
                    return stream.read(count)
                # A pipe can be read only once, and does not tell its size.
                self._given = stream.read(MAX_FILE_BYTES + 1)
                return self._given[:count]
        except OSError as error:
            raise _unreadable(error) from error


def _unreadable(error: OSError) -> InvalidFile:
    return InvalidFile(f"cannot be read: {error.strerror}.")
