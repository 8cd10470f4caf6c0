"""The record of what a release promises, one promise a line. `python -m scripts.record` writes it.

What a caller must give stands on the line of the call, and each thing that it may give has a line of its own. So a
break always removes a line, and an addition never does.
"""

from collections.abc import Iterable
from pathlib import Path

from scripts.record import operating, python, stored, wire

FOLDER = Path(__file__).parent.parent.parent / "tests" / "released"
PARTS = {
    "python": python.promises,
    "commands": operating.commands,
    "settings": operating.settings,
    "errors": operating.errors,
    "routes": wire.routes,
    "mcp": wire.tools,
    "stored": stored.promises,
}


def recorded(part: str, folder: Path = FOLDER) -> set[str]:
    path = folder / f"{part}.txt"
    return set(path.read_text("utf-8").splitlines()) if path.exists() else set()


def write(current: dict[str, Iterable[str]], folder: Path = FOLDER, *, drop: bool = False) -> list[str]:
    """Gives the promises that `current` breaks. If there is one, nothing is written without `drop`."""
    parts = {part: set(lines) for part, lines in current.items()}
    broken = [f"{part}: {line}" for part, lines in parts.items() for line in sorted(recorded(part, folder) - lines)]
    if drop or not broken:
        for part, lines in parts.items():
            (folder / f"{part}.txt").write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8", newline="\n")
    return broken
