"""Telling each tool's files from all others."""

from typing import Any

from proctor_site import InvalidFile, Run, SourceFile
from proctor_site_othertools.documents import documents_in

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


class AppleReader:
    """Results of Apple's Evaluations framework: .xcevalresult, JSON or JSON Lines."""

    def __call__(self, file: SourceFile) -> list[Run] | None:
        if file.path.suffix.lower() == ".xcevalresult":
            results = documents_in(file.text())
        elif not (results := _objects(file, {"evaluationID", "resultID", "results"}, ("evaluationID", "resultID"))):
            return None
        from proctor_site_othertools.apple import run_of

        return [run_of(each) for each in results]


class PromptfooReader:
    """promptfoo's results, as JSON or JSON Lines."""

    def __call__(self, file: SourceFile) -> list[Run] | None:
        outputs = _objects(file, {"results"}, ("results", "namedScores"), ("evalId", "results", "prompts"))
        # Its Node API gives the inner object alone.
        outputs = [{"results": each} if "stats" in each else each for each in outputs]
        outputs = [each for each in outputs if isinstance(each["results"], dict) and "version" in each["results"]]
        rows = outputs or _objects(file, {"promptIdx", "testCase", "success"}, ("promptIdx", "testCase", "success"))
        if not rows:
            return None
        from proctor_site_othertools.promptfoo import runs_of, runs_of_rows

        return [run for each in outputs for run in runs_of(each)] if outputs else runs_of_rows(rows)


class InspectReader:
    """Inspect's logs, as .eval or JSON."""

    def __call__(self, file: SourceFile) -> list[Run] | None:
        logs = _objects(file, {"version", "status", "eval"}, ("version", "status", "eval", "task", "model"))
        logs = [each for each in logs if isinstance(each["eval"], dict) and "task" in each["eval"]]
        if not logs and _is_eval_archive(file):
            from proctor_site_othertools.eval_archive import log_in

            logs = [log_in(file.data)]
        if not logs:
            return None
        from proctor_site_othertools.inspect_log import run_of

        return [run_of(each, file.path.name) for each in logs]


def _is_eval_archive(file: SourceFile) -> bool:
    if file.path.suffix.lower() == ".eval":
        # An empty file or a stand-in of Git LFS was a log once.
        return not (head := file.head()) or head.startswith(("PK", "version https://git-lfs"))
    return file.named and (head := file.head()).startswith("PK") and "_journal/start.json" in head[:100]


def _objects(file: SourceFile, keys: set[str], *signs: tuple[str, ...]) -> list[dict[str, Any]]:
    """The file's JSON objects, if the first has those keys.

    Only a file that mentions all the keys of one of the `signs` is parsed, and is then invalid if it is broken.
    """
    name = file.path.name.lower()
    if name.endswith(".proctor.json") or not (file.named or name.endswith(_JSON_SUFFIXES)):
        return []

    def has_a_sign(text: str) -> bool:
        return any(all(f'"{key}"' in text for key in sign) for sign in signs)

    head = ""
    try:
        if not (head := file.head().lstrip()).startswith("{"):
            return []
        text = file.text()
    except InvalidFile:
        if has_a_sign(head):
            raise
        return []
    found = documents_in(text) if has_a_sign(text) else []
    if not found or not keys <= found[0].keys():
        return []
    if not all(keys <= each.keys() for each in found):
        raise InvalidFile("it mixes results with other JSON. Give the results a file of their own.")
    return found
