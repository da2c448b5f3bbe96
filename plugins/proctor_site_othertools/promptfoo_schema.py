"""The parts of promptfoo's output that are read. A row's own `metadata` is not: it holds HTTP headers."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field


class Shape(Struct, rename="camel"):
    pass


class Assertion(Shape):
    type: str = "assertion"
    value: Any = None
    metric: str | None = None
    weight: float | None = None


class Grading(Shape):
    passed: bool = field(default=False, name="pass")
    score: Any = None
    reason: Any = None
    assertion: Assertion | None = None
    component_results: list["Grading"] | None = None
    metadata: dict[str, Any] | None = None


class Test(Shape):
    description: Any = None
    vars: dict[str, Any] | None = None
    assertions: list[Assertion] | None = field(default=None, name="assert")
    threshold: float | None = None
    metadata: dict[str, Any] | None = None
    providers: Any = None
    prompts: Any = None


class Tokens(Shape):
    prompt: float | None = None
    completion: float | None = None
    cached: float | None = None


class Response(Shape):
    output: Any = None
    error: Any = None
    cached: bool | None = None
    finish_reason: str | None = None
    token_usage: Tokens | None = None
    metadata: Any = None


class Prompt(Shape):
    raw: Any = ""
    label: str | None = None
    display: str | None = None
    provider: str | None = None


class Provider(Shape):
    id: str | None = None
    label: str | None = None


class Row(Shape):
    success: bool
    prompt_idx: int
    test_idx: int
    test_case: Test
    prompt: Prompt = field(default_factory=Prompt)
    provider: Provider = field(default_factory=Provider)
    id: str = ""
    repeat_group_id: str | None = None
    failure_reason: int | None = None
    error: Any = None
    response: Response | None = None
    grading_result: Grading | None = None
    score: Any = None
    named_scores: dict[str, Any] | None = None
    latency_ms: float | None = None


class Stats(Shape):
    successes: int = 0
    failures: int = 0
    errors: int = 0
    duration_ms: float | None = None


class Results(Shape):
    results: list[Row]
    timestamp: str | None = None
    prompts: list[Prompt] = []
    stats: Stats = field(default_factory=Stats)


class Config(Shape):
    description: str | None = None
    tags: dict[str, Any] | None = None
    providers: Any = None
    tests: Any = None
    scenarios: Any = None
    default_test: Any = None


class Options(Shape):
    repeat: int | None = None


class Output(Shape):
    results: Results
    config: Config = field(default_factory=Config)
    runtime_options: Options | None = None


class Cell(Shape):
    passed: bool = field(name="pass")
    text: str = ""
    prompt: Any = ""
    score: Any = None
    named_scores: dict[str, Any] | None = None
    latency_ms: float | None = None
    grading_result: Grading | None = None
    token_usage: Tokens | None = None


class Line(Shape):
    outputs: list[Cell | None]
    test: Test = field(default_factory=Test)


class Head(Shape):
    prompts: list[Prompt]


class Table(Shape):
    """In version 2, only the table says which test and which column a result belongs to."""

    head: Head
    body: list[Line]

    def rows(self) -> Iterator[Row]:
        for index, line in enumerate(self.body):
            for column, cell in ((column, cell) for column, cell in enumerate(line.outputs) if cell):
                # A failure's text begins with its reason.
                answer = cell.text if cell.passed else cell.text.split("\n---\n", 1)[-1]
                cached = bool(cell.token_usage and cell.token_usage.cached)
                yield Row(
                    cell.passed,
                    column,
                    index,
                    line.test,
                    Prompt(cell.prompt),
                    error=None if cell.passed else cell.text,
                    response=Response(answer, cached, token_usage=cell.token_usage),
                    grading_result=cell.grading_result,
                    score=cell.score,
                    named_scores=cell.named_scores,
                    latency_ms=cell.latency_ms,
                )
