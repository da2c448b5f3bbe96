"""The `proctor-site` command: finding a subcommand, and turning errors into exit codes."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from proctor_site.cli.terminal import prepare_streams, print_error, print_line
from proctor_site.errors import ProctorError, describe

# Listed here so that `--help` imports none of them.
COMMANDS = {
    "build": "Write the site from run files, and print the verdict.",
    "check": "Print the verdict, and write nothing.",
    "compare": "Compare two run files or folders in the terminal.",
    "serve": "Serve the site on this computer, and rebuild it on a change.",
    "collect": "Copy new run files from phones and simulators.",
    "run": "Run a suite on a model that this computer can reach.",
    "publish": "Put the site, or a preview of it, on a Pages branch.",
    "init": "Write a starter config, workflow or plugin.",
    "plugins": "List the installed plugins and their options.",
}
UNUSABLE, INTERRUPTED = 2, 130


def _remember_debug(context: click.Context, _: click.Parameter, given: bool) -> None:
    context.meta["debug"] = context.meta.get("debug") or given


_DEBUG = click.Option(
    ["--debug"], is_flag=True, expose_value=False, callback=_remember_debug, help="Show the traceback of an error."
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"proctor_site.cli.{cmd_name}").command
        for each in (command, *getattr(command, "commands", {}).values()):
            if _DEBUG not in each.params:
                each.params.append(_DEBUG)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except KeyboardInterrupt:
            print_error("Interrupted.")
            ctx.exit(INTERRUPTED)
        except Exception as error:
            if ctx.meta.get("debug"):
                import traceback

                print_line(traceback.format_exc().rstrip(), stderr=True)
            hint = "" if isinstance(error, ProctorError) else "\nRun it again with --debug to see where."
            print_error("There is not enough memory." if isinstance(error, MemoryError) else describe(error) + hint)
            ctx.exit(UNUSABLE)


@click.group(cls=_Commands, params=[_DEBUG], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proctor-site", prog_name="proctor-site")
def cli() -> None:
    """Turn evaluation runs from phones into a site that says where the models disagree, what changed, and
    whether to ship.

    Exit codes: 0 passed; 1 the gate failed; 2 the input, the config or a plugin is unusable.
    """


def main() -> None:
    prepare_streams()
    # Imports make many objects and no garbage.
    gc.set_threshold(50_000)
    try:
        cli(prog_name="proctor-site")
    finally:
        # Nor is there any point in collecting as the process ends.
        gc.freeze()
        try:
            sys.stdout.flush()
        except BrokenPipeError:
            # Otherwise Python reports the closed pipe as it exits, and replaces the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
