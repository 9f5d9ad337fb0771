"""keybench correlate"""

import argparse
from pathlib import Path

from keybench.cli.output import complain, show
from keybench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ratings", metavar="RATINGS", help="summeval, realsumm, qags_cnndm, qags_xsum, or your own table")
    add(
        "overrides",
        metavar="OVERRIDE",
        nargs="*",
        help="such as metrics=[ROUGE-1-F,BERTScore-F,my_module:mine], metric.bertscore.idf=true, aspects=[fluency], "
        "level=system, coefficient=kendall, limit=20, resamples=5000 or plots=false",
    )
    add(
        "--out",
        metavar="DIR",
        type=Path,
        help="the folder for the results (default: a new one under results/)",
    )
    group = parser.add_argument_group("reading your own table")
    group.add_argument(
        "--column",
        metavar="ROLE=NAME",
        action="append",
        default=[],
        help="the column that holds a role: id, system, predictions, text, summaries, keyphrases, rater",
    )
    group.add_argument(
        "--language", metavar="CODE", help="the texts' language, such as de or zh (default: en)"
    )
    group.add_argument("--encoding", metavar="NAME", help="the file's encoding, if it is misjudged")
    group.add_argument("--separator", metavar="TEXT", help="what stands between the keyphrases in a cell")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.correlations import correlate_command
    from keybench.api.runs import new_folder

    for column in (column for column in arguments.column if "=" not in column):
        raise InputError(f"--column takes ROLE=NAME, such as system=Model, not {column!r}.")
    options = {
        "language": arguments.language,
        "columns": dict(column.split("=", 1) for column in arguments.column),
        "read": {
            name: value for name in ("encoding", "separator", "sheet") if (value := getattr(arguments, name))
        },
    }
    found = correlate_command(arguments.ratings, arguments.overrides, options, arguments.out)
    show(found.for_terminal())
    folder = arguments.out or new_folder()
    found.write(folder)
    complain(f"Wrote {folder}. correlations.csv has every level and coefficient.")
    return 0
