"""What one build or check was asked for, beyond the config."""

from pathlib import Path

from msgspec import Struct


class Request(Struct, frozen=True, kw_only=True):
    """`across_variants` lets a baseline folder pair runs of different variants, as `compare` does.

    `config_file` is the config that was read, if one was named, and `fail_on` what replaced that key of it.
    """

    paths: tuple[Path, ...] = ()
    baseline: Path | None = None
    baseline_ref: str | None = None
    config_file: Path | None = None
    fail_on: tuple[str, ...] | None = None
    skip_invalid: bool = False
    across_variants: bool = False
    site_url: str | None = None
    preview: bool = False
