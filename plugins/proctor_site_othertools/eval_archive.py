"""An .eval is a zip of an Inspect log's parts."""

import sys
import zlib
from io import BytesIO
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from proctor_site import InvalidFile, SourceFile
from proctor_site_othertools.documents import AGAIN, documents_in

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

# zipfile reads one Zstandard frame of a member. Inspect starts a second only after 200 MiB, so stay below that.
MAX_UNPACKED_BYTES = 100_000_000
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
# A run that was killed has only the second.
_HEADERS = ("header.json", "_journal/start.json")


def log_in(data: bytes) -> dict[str, Any]:
    """The log as Inspect would write it in JSON."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            # A retried sample is written again under its name, and the last one counts.
            members = {each.filename: each for each in archive.infolist()}
            header = next((members[name] for name in _HEADERS if name in members), None)
            if header is None:
                raise InvalidFile(f"it is a zip with no header.json, so it is no Inspect log. {AGAIN}")
            samples = [each for name, each in members.items() if name.startswith("samples/") and name.endswith(".json")]
            if (size := sum(each.file_size for each in (header, *samples))) > MAX_UNPACKED_BYTES:
                raise InvalidFile(
                    f"it unpacks to {size / 1e6:,.0f} MB; the limit is {MAX_UNPACKED_BYTES / 1e6:.0f} MB. "
                    "Split the task, or run it with --no-log-images."
                )
            return _part(archive, header) | {"samples": [_part(archive, each) for each in samples]}
    # zipfile raises the last three for an encrypted member, an unknown version and an offset outside the file.
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError, OverflowError, ValueError) as error:
        raise InvalidFile(f"it is cut off or damaged, and cannot be unzipped. {AGAIN}") from error


def _part(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> dict[str, Any]:
    if member.compress_type not in _METHODS:
        raise InvalidFile(f"it is compressed by zip method {member.compress_type}, which Inspect never uses. {AGAIN}")
    with archive.open(member) as stream:
        # In small steps, because zipfile may unpack all that it has read before it stops at the declared size.
        copyfileobj(stream, unpacked := BytesIO(), 4096)
    try:
        return documents_in(SourceFile(Path(member.filename), data=unpacked.getvalue()).text())[0]
    except InvalidFile as error:
        raise InvalidFile(f"in '{member.filename}': {error}") from error
