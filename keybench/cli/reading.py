"""Arguments that say how to read a user's files."""

import argparse
from typing import Any

from keybench.api.reading import COLUMN_ROLES, Inputs, read_inputs
from keybench.errors import InputError, unknown_name


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading your own files")
    group.add_argument(
        "--language",
        metavar="CODE",
        help="the texts' language, such as de or zh (default: en; `extract` and `summarize` detect it)",
    )
    group.add_argument("--encoding", metavar="NAME", help="the files' encoding, if it is misjudged")
    group.add_argument(
        "--column",
        metavar="ROLE=NAME",
        action="append",
        default=[],
        help=f"the column that holds a role: {', '.join(COLUMN_ROLES)}",
    )
    group.add_argument("--separator", metavar="TEXT", help="what stands between the keyphrases in a cell")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument(
        "--lines", action=argparse.BooleanOptionalAction, help="whether a text file holds a document a line"
    )


def read_values(arguments: argparse.Namespace) -> dict[str, Any]:
    """The `read` settings that were given."""
    values = {name: getattr(arguments, name) for name in ("encoding", "separator", "sheet", "lines")}
    for column in arguments.column:
        role, equals, name = column.partition("=")
        if not equals:
            raise InputError(f"--column takes ROLE=NAME, such as text=Abstract, not {column!r}.")
        if role not in COLUMN_ROLES:
            raise unknown_name("column role", role, COLUMN_ROLES)
        values[role] = name
    return {name: value for name, value in values.items() if value is not None}


def read_files(arguments: argparse.Namespace) -> Inputs:
    return read_inputs(arguments.files, read_values(arguments))
