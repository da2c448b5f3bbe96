"""The entries of `[gate] accept` that would let a failure pass."""

import json
from collections.abc import Mapping

from proctor_site.analyse.compare.regressions import accepted_name
from proctor_site.config.selectors import run_fields
from proctor_site.model.figures import RunReport
from proctor_site.model.report import Failure


def event_entry(event_id: str) -> str:
    return as_toml({"id": event_id, "why": ""})


def case_entries(failure: Failure) -> tuple[str, ...]:
    return tuple(_case_entry(failure.run, accepted_name(failure.holder or failure.run, key)) for key in failure.keys)


def _case_entry(run: RunReport, case_id: str) -> str:
    fields = run_fields(run.run)
    series = ("suite", "prompt", "platform", "backend" if fields["backend"] else "model", "device")
    return as_toml({"case": case_id, **{name: fields[name] for name in series if fields[name]}, "why": ""})


def as_toml(values: Mapping[str, str]) -> str:
    # A JSON string is also a TOML string, once DEL is escaped.
    pairs = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items())
    return "{ " + ", ".join(pairs).replace("\x7f", r"\u007f") + " }"
