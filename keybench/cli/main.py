"""Dispatch on the first word, and turn errors into messages and exit statuses."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from keybench import __version__
from keybench.cli.output import closed_pipe_ignored, complain, showing_progress
from keybench.errors import InputError, unknown_name

COMMANDS = {
    "run": "Compare methods on data sets",
    "score": "Score other systems' predictions",
    "report": "Write a run's tables and plots with other options, or join runs",
    "check": "Fail if a run is worse than a baseline",
    "correlate": "Measure how well metrics agree with people's ratings",
    "extract": "Print the keyphrases of files",
    "summarize": "Print a summary of files",
    "train": "Fit a method, and save it for extract or summarize",
    "list": "List the methods, data sets, metrics, protocols or experiments",
    "describe": "Show a data set's size, gold and flaws",
    "export": "Print a data set's documents as JSON Lines, for another system to read",
    "cache": "Show the cache's size, prune it or clear it",
}
_SCORING = ("run", "score")
_TAKING_PATHS = ("train", "extract", "summarize", "correlate")
_HELP = """\
usage: keybench COMMAND [ARGUMENTS]

Compare keyphrase extraction and summarization methods.

commands:
{commands}

examples:
  keybench run
  keybench run 'datasets=[inspec,duc2001]' 'methods=[tfidf,graph]' methods.textrank.window=5
  keybench run datasets=inspec 'methods=[my_module:mine,tfidf]' limit=50
  keybench run --data mine.csv 'methods=[tfidf,salience,ranksvm]'
  keybench score system_a.jsonl system_b.jsonl datasets=dialogsum
  keybench extract paper.txt

`keybench COMMAND --help` shows a command's arguments.
Exit status: 0 done; 1 a method failed or a check found a regression; 2 bad usage or input."""


def main(argv: Sequence[str] | None = None) -> int:
    command, *rest = (sys.argv[1:] if argv is None else argv) or [""]
    if command in ("", "-h", "--help", "help"):
        commands = "\n".join(f"  {name:<11}{purpose}" for name, purpose in COMMANDS.items())
        print(_HELP.format(commands=commands), file=sys.stdout if command else sys.stderr)
        return 0 if command else 2
    if command == "--version":
        print(f"keybench {__version__}")
        return 0
    try:
        return _execute(command, rest)
    except InputError as error:
        complain(f"error: {error}")
        return 2
    except OSError as error:
        complain(f"error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
        return 2
    except KeyboardInterrupt:
        is_kept = command in (*_SCORING, "train", "correlate") and "--no-cache" not in rest
        complain("Stopped." + " Finished work is kept: give the same command again to go on." * is_kept)
        return 130


def _execute(command: str, arguments: Sequence[str]) -> int:
    if command not in COMMANDS:
        raise unknown_name("command", command, COMMANDS)
    if command in _SCORING:
        _expect_run(arguments)
    module = import_module(f"keybench.cli.{command}")
    parser = argparse.ArgumentParser(
        prog=f"keybench {command}", description=f"{COMMANDS[command]}.", allow_abbrev=False
    )
    module.add_arguments(parser)
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="show the traceback of a method that fails"
    )
    parsed, unknown = parser.parse_known_intermixed_args(arguments)
    if unknown:
        hint = " Settings are overrides, as in methods=[tfidf] datasets=[inspec]." * (command in _SCORING)
        hint += " Give the path without it." * (unknown[0] == "--data" and command in _TAKING_PATHS)
        raise InputError(
            f"`keybench {command}` has no argument {unknown[0]}.{hint} See `keybench {command} --help`."
        )
    status = 0  # of a command whose output met a closed pipe
    with closed_pipe_ignored(), showing_progress(logging.DEBUG if parsed.verbose else logging.INFO):
        status = module.execute(parsed)
    return status  # noqa: RET504


def _expect_run(arguments: Sequence[str]) -> None:
    """Before any other argument can be refused."""
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    early.add_argument("--out", type=Path, nargs="?")
    early.add_argument("-h", "--help", action="store_true")
    found, _ = early.parse_known_args(arguments)
    if found.out is not None and not found.help:
        from keybench.api.runs import expect_run

        expect_run(found.out)
