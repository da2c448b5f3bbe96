"""The answer in a chat completion."""

import json
from typing import Any

from proctor_site import parse_json
from proctor_site_backends.chat_errors import NoAnswer

_OUT_OF_TOKENS = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_TEXT_PARTS = ("text", "output_text")
# Servers have few ways to say that the model was done, and keep inventing reasons to interrupt it. Some give none.
_FINISHED = ("", "stop", "stop_sequence", "eos", "eos_token", "end_turn", "complete")
_CALLED_A_TOOL = ("tool_calls", "tool_call", "tool_use", "function_call")


def answer_in(choice: dict[str, Any]) -> tuple[str, bool]:
    """The text, and whether the token limit ended it. Raises `NoAnswer`."""
    message = choice["message"] if isinstance(choice.get("message"), dict) else {}
    # Gemini adds its own reason after a colon.
    ending = str(choice.get("finish_reason") or "").partition(":")[0].lower()
    cut_off, text = ending in _OUT_OF_TOKENS, _text(message.get("content"))
    if not text and (refusal := _text(message.get("refusal"))):
        return refusal, cut_off
    if ending not in (*_FINISHED, *_CALLED_A_TOOL, *_OUT_OF_TOKENS):
        raise NoAnswer(f"the server stopped the answer, and gave the reason {ending}.")
    if calls := _tool_calls(message):
        return f"{text}\n\n{calls}" if text and text.strip() else calls, cut_off
    if text is None and not cut_off:
        raise NoAnswer("the server's reply holds no answer.")
    return text or "", cut_off


def _text(content: object) -> str | None:
    """A list of parts may hold reasoning too, under a type of its own."""
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict) and part.get("type", "text") in _TEXT_PARTS]
        return "".join(str(part.get("text") or "") for part in parts)
    return content if isinstance(content, str) else None


def _tool_calls(message: dict[str, Any]) -> str:
    """One call as an object, and several as an array. Their ids are random, and would make equal answers differ."""
    calls = message.get("tool_calls") or [message.get("function_call")]
    written = [_call(each) for each in calls if isinstance(each, dict)] if isinstance(calls, list) else []
    return f"[{', '.join(written)}]" if len(written) > 1 else "".join(written)


def _call(call: dict[str, Any]) -> str:
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = json.dumps(function.get("name"), ensure_ascii=False)
    return f'{{"name": {name}, "arguments": {_arguments(function.get("arguments") or {})}}}'


def _arguments(given: object) -> str:
    """As the model wrote them, so that 2.50 stays 2.50. Those that are not JSON become a string."""
    if isinstance(given, str):
        try:
            parse_json(given)
        except ValueError:
            pass
        else:
            return given.strip()
    return json.dumps(given, ensure_ascii=False)
