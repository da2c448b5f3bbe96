"""What one build or check was asked for, beyond the config."""

from pathlib import Path

from msgspec import Struct


class Request(Struct, frozen=True, kw_only=True):
    """`across_variants` lets a baseline folder pair runs of different variants, as `compare` does."""

    paths: tuple[Path, ...] = ()
    baseline: Path | None = None
    baseline_ref: str | None = None
    skip_invalid: bool = False
    across_variants: bool = False
    site_url: str | None = None
    preview: bool = False
