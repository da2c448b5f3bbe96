"""`proctor-site init`."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from proctor_site import git
from proctor_site.cli.options import PATH
from proctor_site.cli.terminal import print_line, print_warning
from proctor_site.config.file import CONFIG_NAME, load_config
from proctor_site.scaffold import source
from proctor_site.scaffold.config import config_text
from proctor_site.scaffold.files import write_new
from proctor_site.scaffold.pages import default_branch, workflow_path, workflow_text
from proctor_site.scaffold.vercel import vercel_text

_CONFIG = Path(CONFIG_NAME)
_CHECK_PRIVACY = (
    "Look at the report with `proctor-site serve`. Every input and answer in it will be published:\n"
    f"see [privacy] in {_CONFIG}."
)

_runs_option = click.option(
    "--runs", multiple=True, type=PATH, help="Where the run files are. Repeatable.  [default: proctor-results]"
)
_source_option = click.option(
    "--source", "url", required=True, metavar="GIT_URL", help="Where to install proctor-site from. May end in @TAG."
)


@click.group("init", invoke_without_command=True, subcommand_metavar="[pages|vercel|plugin]")
@_runs_option
@click.pass_context
def command(context: click.Context, runs: tuple[Path, ...]) -> None:
    """Write a commented proctor-site.toml that gates on confirmed regressions. No file is ever overwritten."""
    if context.invoked_subcommand:
        if runs:
            raise click.UsageError("--runs goes after `pages` or `vercel`.")
        return
    _write({_CONFIG: config_text(runs)})
    _print_steps(
        *_first_steps(),
        "See the report: proctor-site serve",
        "Publish it: proctor-site init pages --source GIT_URL (or init vercel)",
    )


@command.command()
@_source_option
@_runs_option
def pages(url: str, runs: tuple[Path, ...]) -> None:
    """Add a workflow that publishes on GitHub Pages, with previews."""
    requirement, branch = source.requirement(url), default_branch()
    added = _add_host(workflow_path(), workflow_text(requirement, branch), requirement, runs)
    _print_steps(
        *_first_steps(),
        _CHECK_PRIVACY,
        f"Commit the runs and these files, and push them to {branch}:\n{added}",
        "When the workflow has run, open Settings > Pages on GitHub. Choose 'Deploy from a branch',\n"
        "then gh-pages and / (root). A private repository needs a paid plan for that. Without Pages,\n"
        "each report is attached to its workflow run instead.",
        "Open a pull request that adds a run file. It gets a comment with a link to its preview.",
    )


@command.command()
@_source_option
@_runs_option
def vercel(url: str, runs: tuple[Path, ...]) -> None:
    """Add a vercel.json that builds the report on Vercel."""
    requirement = source.requirement(url)
    added = _add_host(Path("vercel.json"), vercel_text(requirement), requirement, runs)
    _print_steps(
        *_first_steps(),
        _CHECK_PRIVACY,
        f"Commit the runs and these files, and push them:\n{added}",
        "On Vercel, add a project from this repository, with this folder as its Root Directory.\n"
        "Vercel then comments on each pull request with a link to its preview.\n"
        "Its free Hobby plan cannot connect a repository that an organisation owns.",
        "A failed gate does not stop a deploy. To block a merge, run `proctor-site check` in CI.",
    )


@command.command()
@click.argument("name")
@click.option("-o", "--output", type=PATH, default=".", metavar="DIR", help="The folder to create it in.")
def plugin(name: str, output: Path) -> None:
    """Start a plugin package, with tests."""
    from proctor_site.scaffold.plugin import write_plugin

    folder = write_plugin(name, output)
    print_line(f"Wrote {folder}")
    # With no separator in it, the name could also be that of a package on an index.
    place = shlex.quote(folder.as_posix() if len(folder.parts) > 1 else f"./{folder}")
    _print_steps(
        f"Install it in the environment that has proctor-site: pip install -e {place}", f"Run its tests: pytest {place}"
    )


def _add_host(path: Path, text: str, requirement: str, runs: Sequence[Path]) -> str:
    """Writes the host's file, and the config if there is none. Returns the command that stages them."""
    if _CONFIG.exists() and runs:
        raise click.UsageError(f"{_CONFIG} already exists. Set `runs` there, and leave out --runs.")
    known_runs = load_config().runs if _CONFIG.exists() else None
    _write({path: text} | ({_CONFIG: config_text(runs)} if known_runs is None else {}))
    for doubt in source.doubts(requirement):
        print_warning(doubt)
    return shlex.join(["git", "add", path.as_posix(), CONFIG_NAME, *(known_runs or load_config().runs)])


def _write(texts: dict[Path, str]) -> None:
    write_new(texts)
    for path in texts:
        print_line(f"Wrote {path}")


def _first_steps() -> Iterator[str]:
    if missing := [path for path in load_config().runs if not Path(path).exists()]:
        yield f"Put run files in {missing[0]}, or fetch them: proctor-site collect --app ID"
    if not git.ask("check-ignore", "site/index.html"):
        yield "Add site/ to .gitignore. `proctor-site build` writes the report there, and can always write it again."


def _print_steps(*steps: str) -> None:
    print_line("\nNext:")
    for number, step in enumerate(steps, 1):
        print_line(f"  {number}. " + step.replace("\n", "\n     "))
