"""The GitHub Action's entry point."""

import os
import sys
from collections.abc import Mapping

from proctor_site.cli.summary import print_report
from proctor_site.publish.action.flow import run_job


def main(environment: Mapping[str, str], *, only_check_event: bool = False) -> int:
    return run_job(environment, print_report, only_check_event=only_check_event)


if __name__ == "__main__":
    sys.exit(main(os.environ, only_check_event=sys.argv[1:] == ["--check-event"]))
