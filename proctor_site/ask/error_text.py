"""A backend's error as it may be published, in a run file or on the site."""

import re
from pathlib import Path

from proctor_site.errors import describe
from proctor_site.plugin_host.backends import BackendError
from proctor_site.text.characters import whole_characters

_MAX_LENGTH = 400
_URL = re.compile(r"\b[a-z][a-z0-9+]*://[^\s'\"]+", re.IGNORECASE)
# Within quotes a folder's name may hold spaces.
_FOLDERS = re.compile(r"""(?<=['"`])(?:[A-Za-z]:)?[/\\][^'"`\n]*[/\\]|(?<![\w.<>/\\])(?:[A-Za-z]:|~)?[/\\]\S*[/\\]""")


def publishable(error: Exception) -> str:
    """Returns the error's message on one line, without addresses and folders."""
    message = _URL.sub("<address>", str(error) if isinstance(error, BackendError) else describe(error))
    for folder in (Path.cwd(), Path("~").expanduser()):
        if folder.name:
            message = re.sub(rf"(?<!\w){re.escape(str(folder))}(?!\w)", "~", message)
    message = " ".join(whole_characters(_FOLDERS.sub("", message[: 10 * _MAX_LENGTH])).split())
    return message if len(message) <= _MAX_LENGTH else message[: _MAX_LENGTH - 1] + "…"
