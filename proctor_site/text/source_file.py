"""A file as readers see it: within the size limit, and decoded whichever way it was saved."""

import codecs
from functools import cached_property
from pathlib import Path

from proctor_site.errors import InvalidFile
from proctor_site.text.characters import whole_characters

MAX_FILE_BYTES = 100_000_000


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
        return data.decode(_encoding_of(data), errors="replace")

    @cached_property
    def data(self) -> bytes:
        """All of the file's bytes. Raises `InvalidFile` if it is too large or unreadable."""
        try:
            size = self.path.stat().st_size if self._given is None else len(self._given)
        except OSError as error:
            raise _unreadable(error) from error
        if size > MAX_FILE_BYTES:
            raise InvalidFile(
                f"the file has {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:.0f} MB. Split the suite."
            )
        return self._read(size or MAX_FILE_BYTES)

    def text(self, fallback: str | None = None) -> str:
        """The file as UTF-8, UTF-16 or UTF-32, less any byte order mark; failing that, in the `fallback` encoding."""
        try:
            # Half a surrogate pair is a cut-off emoji, not a damaged file.
            text = self.data.decode(_encoding_of(self.data), errors="surrogatepass")
        except UnicodeDecodeError as error:
            if fallback:
                return self.data.decode(fallback, errors="replace")
            line = self.data.count(b"\n", 0, error.start) + 1
            raise InvalidFile(
                f"line {line} is not valid {error.encoding.upper()}. Copy the file again, or save it as UTF-8."
            ) from error
        return whole_characters(text)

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


def _encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, UTF-16 shows itself by the zero byte of its first character.
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8-sig"
