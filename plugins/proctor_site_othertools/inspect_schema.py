"""The parts of an Inspect log that are read."""

from typing import Any

from msgspec import Struct, field


class Content(Struct):
    type: str = "text"
    text: str = ""


class Message(Struct):
    content: str | list[Content] = ""
    role: str = "user"


class Choice(Struct):
    message: Message
    stop_reason: str | None = None


class Usage(Struct):
    input_tokens: float | None = None
    output_tokens: float | None = None


class Output(Struct):
    choices: list[Choice] = []
    completion: str = ""
    usage: Usage | None = None
    time: float | None = None


class Score(Struct):
    value: Any = None
    explanation: str | None = None


class Error(Struct):
    message: str = ""
    traceback: str = ""


class Event(Struct):
    cache: Any = None


class Sample(Struct):
    id: int | str
    epoch: int
    input: str | list[Message]
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: Output = field(default_factory=Output)
    scores: dict[str, Score] | None = None
    metadata: dict[str, Any] | None = None
    error: Error | None = None
    limit: dict[str, Any] | None = None
    events: list[Event] = []
    attachments: dict[str, str] = {}


class Dataset(Struct):
    samples: int | None = None
    sample_ids: list[int | str] | None = None


class Config(Struct):
    epochs: int | None = None


class Eval(Struct):
    task: str
    model: str
    created: str | None = None
    task_id: str = ""
    task_version: int | str = 0
    task_args: dict[str, Any] = {}
    task_args_passed: dict[str, Any] | None = None
    scorers: list[Any] | None = None
    tags: list[str] | None = None
    metadata: dict[str, Any] | None = None
    dataset: Dataset = field(default_factory=Dataset)
    config: Config = field(default_factory=Config)
    model_generate_config: dict[str, Any] = {}


class Step(Struct):
    params: dict[str, Any] = {}


class Plan(Struct):
    steps: list[Step] = []
    config: dict[str, Any] = {}


class EarlyStopping(Struct):
    early_stops: list[Any] = []


class Results(Struct):
    total_samples: int = 0
    early_stopping: EarlyStopping | None = None


class Log(Struct):
    eval: Eval
    status: str = "started"
    invalidated: bool = False
    plan: Plan = field(default_factory=Plan)
    results: Results | None = None
    samples: list[Sample] | None = None
