"""JSON that the model stands by."""

import re

from proctor_site import Rejected, extract_json, strip_fences, strip_thinking
from proctor_site_normalizers.own_text import end_of_turn
from proctor_site_normalizers.refusals import REFUSED, refuses, refuses_the_whole
from proctor_site_normalizers.vocabulary import cue

_REACH = 80
_WRONG = r"(?: wrong | incorrect | invalid | a\ mistake | not\ (?: it | right | correct | the\ answer ) )"
_DENIED = cue(
    rf"""(?: (?: \b not | n['’]t | \b never | \b avoid )
        (?: \ (?: be | return | use | output | write | send | print | produce | emit | say | (?:answer|reply|respond) )
            (?: \ with )? (?: \ (?: this | the\ following ) )? )?
    | (?: \A | [\n.!?] ) [-\#*\ ]*+
        (?: (?: this | the\ following | here ) \ (?: is | would\ be ) \ (?: (?:an?|the)\ )? )?
        (?: {_WRONG} | bad | ❌ ) (?: \ (?: answer | example | output | json | version ) )? ) [\s:`*]*+ \Z"""
)
_ALTERNATIVE = re.compile(r"(?i)[}\]][\s`.,]*+(?:or|alternatively)(?:,? (?:maybe|perhaps))?[\s,:`*]*+\Z")
_DISOWNED = cue(
    rf"""[\s`*.,(–—-]*+ (?> (?: no | wait | sorry | oops | actually | but ) [,.!]? \  )*+
    (?: (?: (?: that | this | the\ above ) \ ? )? (?: is | was | ['’]s | would\ be ) \ {_WRONG} \b
        | (?: wrong | incorrect ) (?: [.!)] | \Z ) | (?: scratch | ignore | disregard ) \ that \b )"""
)


def extract_json_answer(text: str) -> str | Rejected:
    if (found := extract_json(text)) == text:
        return found
    answer = strip_thinking(text)
    if isinstance(answer, Rejected):
        return answer
    turn = answer[: end_of_turn(answer, lambda line: line.rstrip("` \r").endswith(("}", "]")))]
    if turn != answer and isinstance(first := extract_json(turn), str):
        answer, found = turn, first
    if isinstance(found, Rejected):
        return REFUSED if found.reason.startswith("No answer") and refuses(answer) else found
    before, located, after = strip_fences(answer).partition(found)
    if not located:
        return found
    if refuses_the_whole(f"{before}\n{after.replace(found, '')}"):
        return REFUSED
    if _DENIED.search(before[-_REACH:]) or _DISOWNED.match(after):
        return Rejected("Negated: the answer says that its JSON is not the answer.")
    if _ALTERNATIVE.search(before[-_REACH:]):
        return Rejected("Ambiguous: there are several different JSON values.")
    return found
