"""What a run records of a request: its output, or why it has none."""

from msgspec import Struct

from proctor_site.ask.asker import Asker
from proctor_site.ask.error_text import publishable
from proctor_site.errors import ProctorError
from proctor_site.plugin_host.backends import ModelUnavailable, Prompt, QuotaExceeded
from proctor_site.read.validation import MAX_OUTPUT_CHARACTERS
from proctor_site.text.characters import whole_characters
from proctor_site.text.rejected import Rejected
from proctor_site.text.thinking import strip_thinking


class Outcome(Struct, frozen=True):
    """An output, or a note on why there is none. Journals store these fields by name."""

    output: str | None = None
    latency_ms: int = 0
    note: str = ""
    unavailable: str | None = None
    cut_off: bool = False


def outcome_of(prompt: Prompt, asker: Asker) -> Outcome:
    timed_out = Outcome(note=f"Timeout: no answer within {asker.timeout:g} s.")
    try:
        reply = asker.ask(prompt)
    except ProctorError:
        raise
    except TimeoutError:
        return timed_out
    except ModelUnavailable as error:
        return unavailable_outcome(error)
    except QuotaExceeded as error:
        if (error.retry_after or 0) > asker.longest_wait:
            return Outcome(note=f"Quota exceeded, and not back for {error.retry_after:,.0f} s.")
        return Outcome(note=f"Quota still exceeded after {asker.retries} retries.")
    except Exception as error:
        return Outcome(note=f"Backend error: {publishable(error)}")
    if reply.latency_ms > asker.timeout * 1000:
        return timed_out
    if len(text := reply.text) > MAX_OUTPUT_CHARACTERS:
        return Outcome(note=f"Backend error: the answer has {len(text):,} characters, more than a run file may.")
    # Kept as an answer, a draft would pass any grader that only looks for a word in it.
    if reply.cut_off and (not text.strip() or isinstance(strip_thinking(text), Rejected)):
        return Outcome(note="Cut off: the model used up its tokens before it answered. Raise max_output_tokens.")
    return Outcome(whole_characters(text), round(reply.latency_ms), cut_off=reply.cut_off)


def unavailable_outcome(error: ModelUnavailable) -> Outcome:
    reason = publishable(error) or "no reason was given"
    return Outcome(note=f"Model unavailable: {reason}", unavailable=reason)
