"""The address that users' workflows call. It only passes on to the entry point."""

import runpy

runpy.run_module("proctor_site.cli.action", run_name="__main__")
