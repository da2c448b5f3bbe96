"""What a model writes besides its reply: reasoning, which holds only drafts, and all that follows a stop token."""

import re

from proctor_site.text.json_values import JSON_STRING, is_json
from proctor_site.text.rejected import Rejected

_NAME = r"""(?: [\w:-]{0,20}? think [\w-]{0,20}+
    | (?: [\w-]{1,20}+ : )? (?: thoughts? | reason | reasoning | reflection | analysis | scratchpad ) )"""
# Vendors name their special tokens differently, but build the names from the same few words.
_THINKING = r"(?= [a-z_/]{0,20}? (?: think | thought ) ) [a-z_/]{1,40}+"
_ENDING = r"""(?: (?: [a-z]{1,20}+ _ )? (?: end | stop ) [^\s<>|｜]{0,30}+ | eo[a-z] (?: _id )? | return | call
    | user | system | observation )"""
_TURN_START = r"""(?: <\| (?: im_start | header_start | start (?: _header_id | _of_role )? ) \|> | <start_of_turn>
    | <\|turn> )"""
_TAG = re.compile(
    rf"""(?x)
    {JSON_STRING} | `<[^<>`\s]++>` | (?<!\A) <s> [^<\n]*+ </s> (?= \s*+ [^\s<] )
    | (?P<close> </(?P<closed>{_NAME})\s*+> | \[/THINK\] | ◁/think▷ | <channel\|>
        | <\| (?= / | end_ | \w{{1,20}}_end\| ) {_THINKING} \|>
        | <\|channel\|> (?: final | commentary ) [^<]{{0,200}}+ (?: <\|constrain\|> [^<]{{0,200}}+ )? <\|message\|>
        | (?-i: assistant (?: final (?: \ ?json (?=[{{\[]) )? | commentary [^{{\n]{{0,200}}+ (?=\{{) ) ) )
    | (?P<open> <(?P<opened>{_NAME})(?:\s[^<>]{{0,200}})?> | \[THINK\] | ◁think▷ | <\| (?!no) {_THINKING} \|>
        | <\|channel>thought | <\|channel\|>analysis
        | \A (?-i: analysis (?= [^\s_a-z:.,;!?-] | [a-z]{{2}} | (?s:.*?) assistant(?:final|commentary) ) ) )
    | (?P<header> (?: {_TURN_START} | <[|｜] ) (?: assistant | model ) (?: [|｜]> | <\|(?:header_end|end_\w++)\|> | \b )
        | <\| start_response \|>
        | <\|end\|> (?= <\|start\|>assistant ) )
    | (?P<stop> [<\[] [|｜] {_ENDING} [|｜] [>\]] | < (?: \w{{1,20}}+ : )? (?: eo[ahmst] | pad | end_of_[a-z]++ ) >
        | {_TURN_START} | </s> | <turn\|> | \[ (?: /?INST | EOS ) \] )
    """,
    re.IGNORECASE,
)
_SIGNS = ("<", "[|", "◁", "THINK]", "think]", "INST]", "EOS]", "analysis", "assistant")


def strip_thinking(text: str) -> str | Rejected:
    """The text up to its stop token, without reasoning. Rejected when it ends in reasoning, or holds nothing else."""
    if not any(sign in text for sign in _SIGNS) or is_json(text):
        return text
    kept: list[str] = []
    position, end = 0, len(text)
    inside: str | None = None
    reasoned = in_commentary = False
    for tag in _TAG.finditer(text):
        if tag["close"] and inside in (None, (tag["closed"] or "").lower()):
            if inside is None:
                # The chat template wrote the opening tag, so the reasoning began with the text.
                kept.clear()
            inside, position, reasoned = None, tag.end(), True
            # The final message may still follow one in the commentary channel.
            in_commentary = "commentary" in tag[0]
        elif inside is None and tag.lastgroup in ("open", "header", "stop"):
            before = text[position : tag.start()]
            if tag["stop"] or (tag["header"] and before.strip() and not in_commentary):
                end = tag.start()
                break
            kept.append(before)
            position = tag.end()
            inside = (tag["opened"] or "").lower() if tag["open"] else None
    if inside is not None:
        return Rejected("Truncated: the answer ends inside its reasoning.")
    if (position, end) == (0, len(text)):
        return text
    answer = "\n".join(part.strip() for part in [*kept, text[position:end]] if part.strip())
    return answer or (Rejected("No answer: there is only reasoning.") if reasoned else "")
