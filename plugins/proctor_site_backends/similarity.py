"""Comparing meaning with a local embedding model."""

from functools import cached_property, lru_cache
from hashlib import file_digest
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from proctor_site import Answer, Grade, ProctorError, require_extra
from proctor_site_backends.weights import public_name

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# Far past what a model reads, and quick to tokenize.
_MAX_CHARACTERS = 50_000
_REMEMBERED_VECTORS = 5_000
# Raise it when a change here could alter a score.
_SCORING_VERSION = 1


class SemanticSimilarity:
    """Passes when the output's embedding is close to the expected value's. Needs the `embeddings` extra."""

    def __init__(
        self,
        threshold: Annotated[float, Meta(ge=0, le=1)] = 0.8,
        model: Annotated[str, Meta(min_length=1)] = DEFAULT_MODEL,
        model_dir: Path | None = None,
    ) -> None:
        if model_dir and not model_dir.is_dir():
            raise ProctorError(f"{model_dir}: `model_dir` is not a folder.")
        self._threshold = threshold
        self._folder = model_dir
        self._source = str(model_dir or model)
        self._vector = lru_cache(_REMEMBERED_VECTORS)(self._embed)
        self.description = model_dir.resolve().name if model_dir else public_name(model)

    def cache_key(self, answer: Answer) -> object:
        return _SCORING_VERSION, self._file_digests, answer.output, answer.expected

    def __call__(self, answer: Answer) -> Grade:
        if answer.expected is None:
            return Grade.not_graded("The case has no expected value")
        output, expected = (self._vector(text[:_MAX_CHARACTERS]) for text in (answer.output, answer.expected))
        # Rounded past the noise of 32-bit floats, so that equal texts score exactly 1.
        similarity = round(float(output @ expected), 5)
        verdict = Grade.passed if similarity >= self._threshold else Grade.failed
        rationale = f"Similarity {similarity:.3f}, threshold {self._threshold:g}"
        return verdict(rationale, score=min(max(similarity, 0), 1))

    def _embed(self, text: str) -> Any:
        if isinstance(self._model, str):
            raise ProctorError(self._model)
        return self._model.encode(text, normalize_embeddings=True, show_progress_bar=False)

    @cached_property
    def _model(self) -> Any:
        """The model, or why there is none: a failed download is not tried again for every answer."""
        try:
            require_extra("embeddings", "sentence_transformers")
        except ProctorError as error:
            # This is published, and the rest of the message holds paths of this computer.
            return f"{str(error).partition(':')[0]}. Install sentence-transformers, or commit the cache."
        from sentence_transformers import SentenceTransformer

        try:
            return SentenceTransformer(self._source, device="cpu")
        except Exception as error:
            return f"cannot load the model {self.description} ({type(error).__name__}). Check its name and the network."

    @cached_property
    def _file_digests(self) -> list[str]:
        digests = []
        for path in self._folder.rglob("*") if self._folder else ():
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(self._source).parts):
                with path.open("rb") as file:
                    digests.append(file_digest(file, "sha256").hexdigest())
        return sorted(digests)
