"""Strict JSON: reading it, comparing it and writing it back."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import NoReturn

MAX_DEPTH = 100
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"

# A string where JSON would have one. Scanners match it in order to step over what it holds.
JSON_STRING = r'(?<=[{\[,:])\s*+"(?>[^"\\\n]++|\\.)*+"(?=\s*+[,:}\]])'

_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(text: str) -> object:
    """The value of a JSON text, with every number a `Decimal`.

    Raises `ValueError`, with a reason fit to show, for anything that is not JSON, for a repeated key, and for
    nesting more than 100 levels deep.
    """
    try:
        value: object = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        problem = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        raise ValueError(f"{problem} at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except InvalidOperation:
        raise ValueError("a number's exponent is out of range") from None
    if text.count("[") + text.count("{") > MAX_DEPTH:
        for depth, level in enumerate(levels(value)):
            if depth == MAX_DEPTH and any(isinstance(each, dict | list) for each in level):
                raise ValueError(TOO_DEEP)
    return value


def is_json(text: str) -> bool:
    try:
        parse_json(text)
    except ValueError:
        return False
    return True


def levels(value: object) -> Iterator[list[object]]:
    """The value, then its members, then theirs."""
    level = [value]
    while level:
        yield level
        level = [
            member
            for each in level
            if isinstance(each, dict | list)
            for member in (each.values() if isinstance(each, dict) else each)
        ]


def same_json(left: object, right: object) -> bool:
    """Python's `==`, except that `true` is not `1`."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_json(member, right[key]) for key, member in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_json, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and left == right


def compact_json(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{compact_json(key)}:{compact_json(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(compact_json, value)) + "]"
    if isinstance(value, Decimal):
        return str(value)
    # Half of a surrogate pair cannot be written as UTF-8, so it stays an escape.
    return json.dumps(value, ensure_ascii=isinstance(value, str) and bool(_SURROGATE.search(value)))


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {compact_json(key)} is repeated" if len(key) <= 80 else "a key is repeated")
    return members


def _constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=Decimal, parse_int=Decimal, parse_constant=_constant)
