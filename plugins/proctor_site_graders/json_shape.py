"""Graders of whether an answer is JSON, and of its shape."""

from functools import lru_cache
from pathlib import Path

from proctor_site import Answer, Grade, Rejected, extract_json, parse_json
from proctor_site_graders.rationales import PASSED, REMEMBERED_GRADES


class IsJson:
    """Passes when the output, without fences and prose, is JSON."""

    def __init__(self) -> None:
        self._grade = lru_cache(REMEMBERED_GRADES)(self._grade_output)

    def __call__(self, answer: Answer) -> Grade:
        return self._grade(answer.output)

    def _grade_output(self, output: str) -> Grade:
        found = extract_json(output)
        return Grade.failed(found.reason) if isinstance(found, Rejected) else self._grade_json(found)

    def _grade_json(self, text: str) -> Grade:
        return PASSED


class JsonSchema(IsJson):
    """Passes when the output, without fences and prose, is JSON that fits a JSON Schema file."""

    def __init__(self, schema: Path) -> None:
        from proctor_site_graders.schemas import Schema

        super().__init__()
        self._schema = Schema(schema)
        self.description = schema.name

    def _grade_json(self, text: str) -> Grade:
        problems = self._schema.problems(parse_json(text))
        return Grade.failed("; ".join(problems)) if problems else PASSED
