"""Follows a page of the manual as its reader would: saves its files, types its commands and reads their output."""

import io
import json
import os
import re
import shlex
import signal
from contextlib import redirect_stdout
from pathlib import Path

from lastro.cli import main


def follow(blocks):
    """`blocks` are pairs of a fence's label and its text. It changes the process, so give it one of its own."""
    case, printed = "", None
    for label, text in blocks:
        if label == "text" and printed is not None:
            assert not (absent := not_printed(text, printed)), f"{absent} is not in:\n{printed}"
        printed = None
        if label == "sh":
            printed = ""
            lines = [shlex.split(line, comments=True) for line in text.replace("\\\n", " ").splitlines()]
            for program, *words in filter(None, lines):
                if program == "cd":
                    os.chdir(*words)
                elif program == "lastro":
                    printed += _type([_filled(word, case) for word in words])
                    case = [case, *re.findall(r"^Cas[eo] ([0-9a-f]{16})", printed, re.MULTILINE)][-1]
        elif "." in label:
            Path(label.split()[1]).write_text(text, "utf-8")


def not_printed(shown, printed):
    """The lines shown that no printed line has, whatever the spacing. `...` stands for anything."""
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    patterns = {line: ".*".join(map(re.escape, " ".join(line.split()).split("..."))) for line in shown.splitlines()}
    return [line for line, pattern in patterns.items() if not any(re.search(pattern, each) for each in lines)]


def _filled(word, case):
    if word == "ID":
        return json.loads(_type(["review", "list", "--json"]))["reviews"][0]["id"]
    return case if word in ("CASE", "CASO") else word


class _StopsTheServer(io.StringIO):
    def write(self, text):
        if text.startswith("Lastro is at"):
            signal.raise_signal(signal.SIGINT)
        return super().write(text)


def _type(words):
    serving = words[0] == "serve"
    with redirect_stdout(_StopsTheServer() if serving else io.StringIO()) as output:
        code = main([*words, "--port", "0"] if serving else words)
    assert code == 0, f"lastro {shlex.join(words)} exited with {code}:\n{output.getvalue()}"
    return output.getvalue()
