"""Small files in each tool's format. Their answers are made up."""

import json
from functools import cache
from io import BytesIO
from pathlib import Path

from proctor_site import SourceFile, Status
from proctor_site.config.schema import Config
from proctor_site.plugin_host.manager import load_plugins
from proctor_site.read.readers import make_readers, read_file
from proctor_site_othertools.eval_archive import zipfile


@cache
def readers():
    return make_readers(Config(), load_plugins(Config()))


def read(content, name="results.json", named=False):
    """From bytes alone, as for a file in an archive."""
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return read_file(SourceFile(Path("nowhere", name), data=data, named=named), readers())


def lines(documents):
    return "".join(json.dumps(each) + "\n" for each in documents).encode()


def attempts(run):
    return [attempt for case in run.cases for attempt in case.attempts]


def counts(run):
    """Passed, failed and errored attempts."""
    statuses = [each.status for each in attempts(run)]
    return statuses.count(Status.PASSED), statuses.count(Status.FAILED), sum(not a.answered for a in attempts(run))


def is_incomplete(run):
    return run.incomplete is not None


def apple_row(prompt="Charged twice", answer="billing", instructions="null", **columns):
    sample = json.dumps({"input": {"instructions": instructions, "prompt": prompt}})
    return {"Input": sample, "Expected": "billing", "Response": {"value": answer}, **columns}


def apple_result(*rows, info=None, result_id="A"):
    return {
        "evaluationID": "triage",
        "evaluationInfo": info or {},
        "resultID": result_id,
        "results": list(rows),
        "startTime": "2026-01-01T12:00:00.000Z",
    }


def promptfoo_row(index=0, ticket="Charged twice", answer="billing", column=0, test=None, **fields):
    assertion, passed = {"type": "equals", "value": "{{label}}"}, answer == "billing"
    return {
        "id": f"row-{column}-{index}",
        "promptIdx": column,
        "testIdx": index,
        "testCase": {"vars": {"ticket": ticket, "label": "billing"}, "assert": [assertion], **(test or {})},
        "prompt": {"raw": f"Sort: {ticket}", "label": "v1"},
        "provider": {"id": "cloud"},
        "response": {"output": answer, "tokenUsage": {"prompt": 5, "completion": 1}},
        "success": passed,
        "score": int(passed),
        "namedScores": {},
        "failureReason": int(not passed),
        "latencyMs": 120,
        "gradingResult": {"componentResults": [{"pass": passed, "score": int(passed), "assertion": assertion}]},
    } | fields


def promptfoo_output(*rows, finished=True, repeat=1, day=1, **config):
    prompts = [{"raw": "Sort: {{ticket}}", "label": "v1"}] * (1 + max(row["promptIdx"] for row in rows))
    results = {"version": 3, "timestamp": f"2026-01-{day:02}T12:00:00Z", "prompts": prompts, "results": list(rows)}
    return {
        "evalId": "eval-1",
        "results": results | {"stats": {"durationMs": 9} if finished else {}},
        "config": {"description": "triage", **config},
        "runtimeOptions": {"repeat": repeat},
    }


def inspect_sample(id=1, epoch=1, answer="billing", scores=None, **fields):
    values = {"match": "C"} if scores is None else scores
    return {
        "id": id,
        "epoch": epoch,
        "input": f"Ticket {id}",
        "target": "billing",
        "output": {"choices": [{"message": {"content": answer}}], "time": 0.25},
        "scores": {name: {"value": value} for name, value in values.items()},
    } | fields


def inspect_log(*samples, status="success", planned=None, **task):
    ids = planned or list(dict.fromkeys(each["id"] for each in samples))
    about = {"task": "triage", "model": "cloud", "created": "2026-01-01T12:00:00+00:00", "dataset": {"sample_ids": ids}}
    return {"version": 2, "status": status, "eval": about | task, "samples": list(samples)}


def eval_archive(members, declared=None):
    """A zip of Zstandard members. `declared` overrides their size."""
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_ZSTANDARD) as archive:
        for name, value in members:
            archive.writestr(name, json.dumps(value))
        for member in archive.infolist():
            member.file_size = declared or member.file_size
    return stream.getvalue()
