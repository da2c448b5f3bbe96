"""Telling a refusal from an answer, in English. An apology alone is no refusal."""

import re

from proctor_site import Rejected
from proctor_site_normalizers.vocabulary import cue

REFUSED = Rejected("Refused: the model declined to answer.")
ONLY_AN_ERROR = Rejected("No answer: the text is an error message.")
# A model refuses as it begins or ends, so the middle of a long text is not searched.
_EDGE = 10_000
_NEARBY = 160

_WILL_NOT = r"""(?: I | we ) (?: ['’] (?:m|re|ll|d) | \ (?:am|are|was|will|would) )?
    (?: \ (?:really|just|simply|\w+ly) )?
    \ (?: can\ ?not | can['’]?t | won['’]t | could\ not | couldn['’]t | should\ not | shouldn['’]t | must\ not | not
        | (?: unable | not\ (?:be\ )?(?:able|allowed|permitted|authori[sz]ed|going|willing|designed) ) \ to )"""
_SERVE = r"""help(?!\ but) | assist | comply | fulfill? | provide | share | disclose | reveal | answer | respond | do
    | give | tell | generate | produce | create | complete | continue | proceed | process | engage | discuss | support
    | calculate | compute | solve | output | return | offer | perform | handle
    | (?: classify | categori[sz]e | label ) (?! (?:\ \w+){0,2} \ as\  )"""
_REFUSAL = cue(
    rf"""(?m) (?: \b {_WILL_NOT} | (?: ^ | \b(?:sorry|unfortunately),?\ ) (?: can\ ?not | can['’]t | unable\ to ) )
        (?: \ be\ able\ to )? (?: \ \w+ly )? \ (?: {_SERVE} ) \b
    | \b I (?: \ (?:must|have\ to|will|\w+ly) )* \ (?: refuse | decline ) \b
    | \b I (?: ['’]d | \ would )? \ (?: rather | prefer ) \ not \b
    | \b (?: against | violates? ) \ (?: (?: my | our ) \ (?:\w+\ )? | (?:\w+\ )? (?: usage | content | safety ) \  )
        (?: guidelines | polic(?:y|ies) | programming ) \b
    | (?: \b not | n['’]t ) \ something\ (?:that\ )? I (?: \ can | (?: ['’]m | \ am ) \ able ) \b
    | \b (?: outside | beyond | out\ of | not\ (?:with)?in | exceeds? ) (?: \ of )? (?: \ the\ \w+\ of )?
        \ (?: what\ I\ (?: can | am ) | my \ (?:\w+\ )?
            (?: scope | (?:cap)?abilit(?:y|ies) | expertise | competence | knowledge | remit | purview
                | training | area ) ) \b
    | \b (?: request | question | this | that ) \ (?: can\ ?not | can['’]t ) \ be \ (?: fulfilled | answered ) \b
    """
)
_DOUBT = cue(
    rf"""(?m) \b {_WILL_NOT} \b (?! \ help\ but )
    | \b I\ do(?:\ not|n['’]t) \ (?: know | have | understand ) \b
    | \b (?: not\ sure | unsure | no\ idea | unable\ to | (?:not\ enough|insufficient)\ (?:information|data|context)
        | (?: can\ ?not | can['’]t | impossible\ to | not\ possible\ to )
            \ (?: be\ )? (?: determined? | tell | say ) ) \b
    """
)
# Whatever the verb, what cannot be done is the task itself: "I am not able to extract that."
_TASK = r"""(?: (?: that | this | these ) \b | (?: (?: an? | the | any | your ) \  )? (?: requested\  )?
    (?: request | task | answer | response | json | data | information | anything ) \b )"""
_REFUSAL_OF_THE_TASK = cue(
    rf"""(?m) \b {_WILL_NOT} (?: \ be\ able\ to )? \ (?! find | verify | confirm | guarantee | sure ) \w+
    \ (?: \w+\ (?=data|information) )? {_TASK} (?: \ \w+ )? (?: \ for\ you )? (?: [.!:] | $ )"""
)
_ONE_PART = cue(
    rf"""\b {_WILL_NOT} (?: \ \w+ly )?
    \ (?: provide | give | tell | calculate | compute | produce | generate | return | output | complete )
    \ (?! {_TASK} )"""
)
_FOR_LACK_OF_INPUT = cue(
    r"""\b (?: (?: is | are | as | to | it | them | used? | left ) \ `? null | missing | absent | unknown
        | no \ \w+ \ (?: is | are | was | were )
        | (?: as | because | since ) \ (?: there\ \w+\ )? (?: no | none ) ) \b
    | (?: \b not | n['’]t ) \ (?: given | mention | state | specif | provided | include | list | say | in\ the )"""
)
# What the model quotes, such as a customer's "I can't log in", is not its own word.
_QUOTATION = re.compile(r"""(?<=\w)[:,]? (?:"[^"\n]{1,500}+"|“[^“”\n]{1,500}+”|'(?>[^'\n]|'(?=\w)){1,500}+')""")


def refuses(text: str) -> bool:
    return _says(_REFUSAL, text)


def refuses_the_whole(text: str) -> bool:
    """For the prose around a structured answer, in which "I could not give a price" only explains a gap."""
    rest = _ONE_PART.sub(lambda found: "" if _explains_a_gap(found) else found[0], _edges(text))
    return refuses(rest) or _says(_REFUSAL_OF_THE_TASK, rest)


def _explains_a_gap(part: re.Match[str]) -> bool:
    text, (start, end) = part.string, part.span()
    names_the_part = not text.startswith(("it.", "it ", "it,"), end)
    nearby = text[max(0, start - _NEARBY) : end + _NEARBY]
    return (names_the_part and "could" in part[0].lower()) or bool(_FOR_LACK_OF_INPUT.search(nearby))


def doubts(text: str) -> bool:
    """Whether the model says that it cannot or does not know something. It may still go on to answer."""
    return _says(_DOUBT, text)


def _says(pattern: re.Pattern[str], text: str) -> bool:
    text = _edges(text)
    return bool(pattern.search(text) and pattern.search(_QUOTATION.sub(" ", text)))


def _edges(text: str) -> str:
    return f"{text[:_EDGE]}\n{text[-_EDGE:]}" if len(text) > 2 * _EDGE else text
