"""Running git, by default in the current folder, so that the user's remotes and credentials apply."""

import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from proctor_site.errors import ProctorError


class GitError(ProctorError):
    """A git command failed. The message has what git said."""


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


@contextmanager
def output_of(*arguments: str, feed: Iterable[bytes] = (), folder: Path | None = None) -> Iterator[IO[bytes]]:
    """`feed` and the output are streamed, so a large site is never in memory at once."""
    command = ["git", *(["--literal-pathspecs", "-C", str(folder)] if folder else []), *arguments]
    # Files rather than pipes, which would fill up while we are still writing.
    with TemporaryFile() as output, TemporaryFile() as errors:
        try:
            git = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=errors)
        except FileNotFoundError as error:
            raise GitError("git is needed, and is not installed.") from error
        with suppress(BrokenPipeError), git:
            assert git.stdin
            git.stdin.writelines(feed)
        output.seek(0)
        errors.seek(0)
        if git.wait():
            said = without_credentials(errors.read().decode("utf-8", "replace").strip())
            raise GitError(f"git {arguments[0]} failed:\n{said}")
        yield output


def run(*arguments: str, feed: Iterable[bytes] = (), folder: Path | None = None) -> str:
    with output_of(*arguments, feed=feed, folder=folder) as output:
        return output.read().decode("utf-8", "surrogateescape").removesuffix("\n")


def ask(*arguments: str, folder: Path | None = None) -> str | None:
    """For questions to which failing is an answer."""
    try:
        return run(*arguments, folder=folder)
    except GitError:
        return None


def fetch(remote: str, refspec: str) -> None:
    """Moves no ref but the one named. A shallow clone gets one commit, and a full clone stays full."""
    depth = ["--depth=1"] if run("rev-parse", "--is-shallow-repository") == "true" else []
    nothing_else = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc", "--refmap="]
    run("fetch", "--quiet", *nothing_else, *depth, "--", remote, refspec)
