"""Saying which weights a model's name or folder stands for, without saying where they are."""

import hashlib
import re
from pathlib import Path, PureWindowsPath

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
_MODEL_FILES = {".safetensors", ".bin", ".json", ".jinja", ".model"}


class Weights:
    """`source` tells this model from others. `version` tells its states apart, and is known after `pin`."""

    def __init__(self, model: str, revision: str | None) -> None:
        folder = Path(model).expanduser()
        self._revision = revision
        self._local = folder.is_dir() or not _HUB_NAME.fullmatch(model)
        self.location = str(folder) if self._local else model
        self.name = folder.resolve().name if self._local else model.rpartition("/")[2]
        self.source = self.name if self._local else model + (f"@{revision}" if revision else "")
        self.version = ""

    def pin(self) -> str | None:
        """Works out `version`, and returns the revision to load."""
        if self._local:
            if not (Path(self.location) / "config.json").is_file():
                raise FileNotFoundError("it is not a folder with a config.json. Name one that save_pretrained wrote.")
            # Checkpoints are all called "final", so the name alone would put two models in one series.
            self.version = fingerprint(Path(self.location))
            self.source = f"{self.name}@{self.version}"
            return None
        from transformers.utils import cached_file

        # The cache keeps each file in a folder that is named after its commit.
        commit = Path(cached_file(self.location, "config.json", revision=self._revision)).parent.name
        self.version = commit[:7]
        return self._revision


def public_name(model: str) -> str:
    """A model's name for the report. Of a path, which may hold a user's name, only the last part."""
    path = PureWindowsPath(model)
    return path.name if path.anchor or model.startswith(("~", ".")) else model


def fingerprint(folder: Path) -> str:
    """Returns a short hash of a saved model's files."""
    whole = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.suffix in _MODEL_FILES and path.is_file() and not path.name.endswith(".proctor.json"):
            with path.open("rb") as stream:
                whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()[:7]
