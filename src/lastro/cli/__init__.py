"""The command line. Commands parse, call and render, and decide nothing."""

from collections.abc import Sequence

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0 for any result, 2 for bad usage or input, and 1 for anything else."""
    try:
        from lastro.cli import app
    except KeyboardInterrupt:  # nothing has been done yet, and the words to say so have not loaded
        return 1
    return app.main(arguments)
