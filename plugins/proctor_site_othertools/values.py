"""What the three formats' values become in a run."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from immutabledict import immutabledict
from msgspec.structs import replace

from proctor_site import Attempt, GraderResult, InvalidFile, Run, Sampling, Status, wording

NO_PROMPT = "not recorded"
Measures = tuple[tuple[str, float], ...]

_TRACE = re.compile(r"Stack Trace:|(?:Python )?Traceback(?::| \(most recent)|\n +at \S.*(?::\d+|\))$", re.MULTILINE)
_FOLDERS = re.compile(r"""(?:file:///?|(?<![\w/.~])(?:~?/(?!/)|[A-Za-z]:\\))(?:[^\s/\\'"]+[/\\]+)+""")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_URL_SECRETS = re.compile(r"""(?<=://)[^\s/@]+@|\?\w+=[^\s'"]*""")


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_number(value: object) -> float | None:
    """None for NaN, and for whatever else has no mean."""
    return float(value) if isinstance(value, int | float) and abs(value) < 1e100 else None


def latency_of(milliseconds: float | None) -> float | None:
    return milliseconds if milliseconds is not None and 0 <= milliseconds < 2**53 else None


def measures_of(values: Mapping[str, object]) -> Measures:
    return tuple((name, number) for name, value in values.items() if (number := as_number(value)) is not None)


def tokens(sent: float | None, received: float | None) -> Measures:
    return measures_of({"input tokens": sent, "output tokens": received})


def sampling_of(settings: Mapping[str, Any]) -> Sampling:
    def whole(*names: str) -> int | None:
        return next((settings[name] for name in names if isinstance(settings.get(name), int)), None)

    most = whole("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict")
    return Sampling(as_number(settings.get("temperature")), whole("top_k", "topK"), most, whole("seed"))


def metadata_of(values: Mapping[str, object]) -> Mapping[str, str]:
    """Plain values and lists of them. What is nested or private is a tool's own state, such as HTTP headers."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in values.items()}
    return immutabledict(
        (name, ", ".join(map(as_text, items)))
        for name, items in lists.items()
        if items and not name.startswith("_") and all(isinstance(each, str | int | float) for each in items)
    )


def verdict(name: str, passed: bool, rationale: str, score: float | None = None) -> GraderResult:
    status = Status.PASSED if passed else Status.FAILED
    return GraderResult(name, status, float(passed) if score is None else score, rationale)


def undecided(attempt: Attempt) -> Attempt:
    """Returns the attempt with no verdict, for when a grader that could have failed it broke."""
    return replace(attempt, status=Status.NOT_GRADED, score=None)


def without_places(text: str) -> str:
    """Less the folders of its paths, and the passwords and queries of its URLs."""
    return _FOLDERS.sub("", _URL_SECRETS.sub("", text))


def without_trace(text: str) -> str:
    found = _TRACE.search(text)
    return without_places(text[: found.start()]).rstrip() if found else text


def error_text(message: str) -> str:
    return without_places(without_trace(message)).strip() or "The request failed"


def short_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:6]


def prompt_name(label: str, known_text: str | None = None, *, kind: str = "prompt") -> str:
    """Returns the label if it can head a column, and otherwise a name made from its hash.

    Unless the prompt's text is known, a sentence may be that text, and be private.
    """
    may_be_text = known_text is None and len(label.split()) > 3
    is_name = len(label) <= 100 and "\n" not in label and not _JSON.match(label) and not may_be_text
    return label if is_name else f"{kind}-{short_hash(label)}"


def distinct(names: Iterable[str]) -> Iterator[str]:
    """The second of a name becomes `name #2`."""
    last: dict[str, int] = {}
    for name in names:
        free = name
        while free in last:
            last[name] += 1
            free = f"{name} #{last[name]}"
        last[free] = 1
        yield free


def instant(written: str | None, place: str) -> datetime | None:
    """Early logs of Inspect have no time zone, and count as UTC."""
    try:
        when = datetime.fromisoformat(written) if written else None
        return when and when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise InvalidFile(f"at {place}: it is not a time, such as 2026-10-29T14:01:12Z.") from error


def described(run: Run, *, absent: Sequence[str] = (), incomplete: str | None = None) -> Run:
    """The run with its number of repeats, and with what its file does not record."""
    answered = [attempt for case in run.cases for attempt in case.attempts if attempt.answered]
    recorded = {
        "date": run.started_at,
        "model": run.environment.model,
        "device": False,
        "OS": False,
        "prompt version": run.prompt_version != NO_PROMPT,
        "prompt text": run.prompt_text,
        "inputs": any(case.input for case in run.cases),
        "answers": not answered or any(each.output is not None for each in answered),
        "latency": any(each.latency_ms is not None for each in answered),
        "token counts": any(name == "output tokens" for each in answered for name, _ in each.measures),
    }
    missing = [*(name for name, value in recorded.items() if not value), *absent]
    caveats = (f"the file does not record the {wording.listed(missing, 20)}.", *run.caveats)
    if run.grader_errors:
        caveats = (*caveats, f"a grader broke on {wording.count(run.grader_errors, 'answer')}.")
    if incomplete:
        caveats = (f"the run is incomplete: {incomplete}.", *caveats)
    repeat = max([1, *(len(case.attempts) for case in run.cases)])
    return replace(run, repeat=repeat, caveats=caveats, incomplete=incomplete)
