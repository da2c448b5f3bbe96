"""Values in error messages."""

_LONGEST = 200


def quoted(text: str) -> str:
    """Whole or not at all: redaction comes later, and would miss half of a secret."""
    return f"'{text}'" if len(text) <= _LONGEST else f"a value of {len(text):,} characters"
