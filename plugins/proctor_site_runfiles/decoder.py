"""From a file's bytes to the schema's types, or to an error that says where the file is wrong."""

import json
import re
from contextlib import suppress

import msgspec

from proctor_site import InvalidFile
from proctor_site_runfiles.schema import SCHEMA_VERSION, FileAttempt, FileRun, Version

_RUN, _ATTEMPT = msgspec.json.Decoder(FileRun), msgspec.json.Decoder(FileAttempt)
# Escaped backslashes and whole pairs are matched too, so that only what is left over counts as half a pair.
_ESCAPES = re.compile(r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_COPY_AGAIN = "Copy the file from the device again."


def decode(data: bytes | str) -> FileRun:
    run = _RUN.decode(data)
    _check_version(run.schema_version)
    return run


def decode_attempt(data: bytes, case: int, attempt: int) -> FileAttempt:
    try:
        return _ATTEMPT.decode(data)
    except msgspec.ValidationError as error:
        raise _wrong_value(error, f"cases[{case}].attempts[{attempt}]") from error


def decode_with_care(text: str) -> FileRun:
    """For a file that is not plain UTF-8 JSON of the right shape."""
    if not text.strip():
        raise InvalidFile(f"the file is empty. {_COPY_AGAIN}")
    text = _ESCAPES.sub(lambda found: r"\ufffd" if found[1] else found[0], text)
    try:
        return decode(text)
    except msgspec.ValidationError as error:
        # A newer schema explains any other mismatch, so it is reported first.
        with suppress(msgspec.DecodeError):
            _check_version(msgspec.json.decode(text, type=Version).schema_version)
        raise _wrong_value(error) from error
    except msgspec.DecodeError as error:
        raise InvalidFile(f"{_syntax_problem(text, error)}. {_COPY_AGAIN}") from error


def _wrong_value(error: msgspec.ValidationError, within: str = "") -> InvalidFile:
    problem, _, path = str(error).partition(" - at ")
    place = (within + path.strip("`$")).lstrip(".") or "the top level"
    return InvalidFile(f"at {place}: {problem[0].lower()}{problem[1:]}. Fix the value, or copy the file again.")


def _syntax_problem(text: str, error: msgspec.DecodeError) -> str:
    if "truncated" in str(error):
        return f"the file is cut off at line {text.rstrip().count(chr(10)) + 1}"
    try:
        # msgspec gives a byte offset; people need a line.
        json.loads(text)
    except json.JSONDecodeError as located:
        return f"line {located.lineno}, column {located.colno} is not valid JSON ({located.msg})"
    except ValueError:
        pass
    if offset := re.search(r"byte (\d+)", str(error)):
        return f"line {text.encode()[: int(offset[1])].count(10) + 1} is not valid JSON"
    return str(error)


def _check_version(version: int) -> None:
    if version > SCHEMA_VERSION:
        raise InvalidFile(
            f"at schemaVersion: the file has schema {version}, and this release reads {SCHEMA_VERSION}. "
            "Upgrade proctor-site."
        )
    if version < 1:
        raise InvalidFile(f"at schemaVersion: there is no schema {version}. {_COPY_AGAIN}")
