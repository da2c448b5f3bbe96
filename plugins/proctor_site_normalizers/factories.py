"""The normalizers' options. Each imports its patterns when it is used, since compiling them slows a start."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal

from proctor_site import Normalizer, ProctorError, Rejected, SuiteContext, strip_fences, strip_thinking

_REMEMBERED_TEXTS = 20_000


def fence_stripper() -> Normalizer:
    """Removes the marks of Markdown code fences, and keeps what is in and around them."""
    return _on_output(strip_fences)


def thinking_stripper() -> Normalizer:
    """Removes reasoning blocks, and rejects an answer that ends inside one."""
    return _on_output(strip_thinking)


def text_tidier(form: Literal["NFC", "NFKC"] = "NFC") -> Normalizer:
    """Settles the Unicode form, removes invisible characters and evens out spacing."""
    from proctor_site_normalizers.invisibles import tidy

    return _on_output(partial(tidy, form=form))


def json_extractor() -> Normalizer:
    """Takes the one JSON value out of fences, reasoning and prose."""
    from proctor_site_normalizers.json_answers import extract_json_answer

    return _on_output(extract_json_answer)


def label_extractor(context: SuiteContext, labels: tuple[str, ...] | None = None) -> Normalizer:
    """Takes the one label that the answer chooses. The labels default to the suite's expected values."""
    from proctor_site_normalizers.invisibles import tidy
    from proctor_site_normalizers.labels import LabelSet

    usable = [label.strip() for label in (context.expected_values if labels is None else labels) if tidy(label)]
    if not usable:
        why = f"suite '{context.suite}' has no expected values" if labels is None else "`labels` is empty"
        raise ProctorError(f'{why}. List the labels, as in labels = ["yes", "no"].')
    return _on_output(LabelSet(usable).extract)


def number_extractor() -> Normalizer:
    """Takes the one number that the answer gives, without its currency, unit or grouping."""
    from proctor_site_normalizers.numerals import extract_number

    return _on_output(extract_number)


def _on_output(clean: Callable[[str], str | Rejected]) -> Normalizer:
    remembering = lru_cache(_REMEMBERED_TEXTS)(clean)
    return lambda answer: remembering(answer.output)
