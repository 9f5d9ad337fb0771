"""keybench score"""

import argparse
import re
from pathlib import Path

from keybench.cli.run import add_comparison_arguments, carry_out
from keybench.errors import InputError

_OVERRIDE = re.compile(r"\+*[\w.-]+=.*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        metavar="PREDICTIONS | OVERRIDE",
        nargs="+",
        help="a file for each system, which its stem names, or a folder laid out as DATASET/SYSTEM.EXT, with "
        "SYSTEM@13.EXT for a seed; then datasets=[NAME] unless the folder, --data or --references says, and any "
        "other override of `run`. methods=[...] adds keybench's own methods to the table",
    )
    parser.add_argument(
        "--references",
        metavar="PATH",
        action="append",
        help="gold without source texts, by line or by id, with task=keyphrases|summaries; it may repeat",
    )
    parser.add_argument(
        "--allow-missing", action="store_true", help="score documents that have no prediction as 0"
    )
    add_comparison_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    overrides = [word for word in arguments.words if _OVERRIDE.fullmatch(word) and not Path(word).exists()]
    files = [word for word in arguments.words if word not in overrides]
    if not files:
        raise InputError(
            "Name at least one file or folder of predictions, as in: keybench score mine.jsonl datasets=[inspec]"
        )
    settings = {
        "predictions": files,
        "references": arguments.references,
        "allow_missing": arguments.allow_missing,
    }
    return carry_out(arguments, overrides, settings)
