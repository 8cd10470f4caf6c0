"""The command line. Commands parse, call and render, and decide nothing."""

from lastro.cli.app import main

__all__ = ["main"]
