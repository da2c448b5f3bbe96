"""Asking a model through any backend, for `run` and for graders."""
