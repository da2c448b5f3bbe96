"""Whatever asks a model: the backends of `proctor-site run`, and two graders."""

from collections.abc import Callable

from proctor_site import Backend, Grader, hookimpl
from proctor_site_backends.apple_backend import AppleBackend
from proctor_site_backends.judge import LlmJudge
from proctor_site_backends.openai_backend import OpenAIBackend
from proctor_site_backends.similarity import SemanticSimilarity
from proctor_site_backends.transformers_backend import TransformersBackend


@hookimpl
def proctor_backends() -> dict[str, Callable[..., Backend]]:
    return {"openai": OpenAIBackend, "transformers": TransformersBackend, "apple": AppleBackend}


@hookimpl
def proctor_graders() -> dict[str, Callable[..., Grader]]:
    return {"semanticSimilarity": SemanticSimilarity, "llmJudge": LlmJudge}
