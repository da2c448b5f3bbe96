"""Telling run files from other files."""

import re

import msgspec

from proctor_site import InvalidFile, Run, SourceFile
from proctor_site_runfiles.conversion import Converter
from proctor_site_runfiles.decoder import decode, decode_with_care

# Also what a browser or a file manager makes of the name: "x.proctor (1).json", "x.proctor copy.json".
_RUN_FILE_NAME = re.compile(r"\.proctor(?![a-z])[^.]*(\.\d+)?\.json\Z", re.IGNORECASE)
_TELLING_KEYS = {"suite", "promptVersion", "environment", "cases", "startedAt", "availability"}


class RunFileReader:
    """Proctor's run files, schema 1."""

    validates = True

    def __init__(self) -> None:
        self._converter = Converter()

    def __call__(self, file: SourceFile) -> list[Run] | None:
        if not (_RUN_FILE_NAME.search(file.path.name) or _holds_a_run(file)):
            return None
        try:
            try:
                return [self._converter.run(decode(file.data))]
            except ValueError:
                return [self._converter.run(decode_with_care(file.text()))]
        except RecursionError as error:
            raise InvalidFile("its JSON is nested hundreds of levels deep; a run file needs seven.") from error


def _holds_a_run(file: SourceFile) -> bool:
    """A renamed run is still a run; other JSON is left for other readers."""
    # Under any other name, what is broken or only similar may be another reader's.
    expected = file.named or file.path.suffix.lower() == ".json"
    head = ""
    try:
        head = file.head().lstrip()
        if not head.startswith("{") or not (expected or any(f'"{key}"' in head for key in _TELLING_KEYS)):
            return False
        keys = _TELLING_KEYS.intersection(msgspec.json.decode(file.text(), type=dict[str, msgspec.Raw]))
        return len(keys) >= (4 if expected else len(_TELLING_KEYS))
    except (InvalidFile, ValueError, RecursionError):
        # Broken, so its beginning has to tell.
        if file.named and file.path.suffix.lower() == ".json":
            return True
        return expected and sum(f'"{key}"' in head for key in _TELLING_KEYS) >= (1 if file.named else 3)
