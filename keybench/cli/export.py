"""keybench export"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help="see `keybench list datasets`")
    parser.add_argument("--split", metavar="NAME", help="default: the one that a run evaluates")
    parser.add_argument(
        "--with-gold",
        action="store_true",
        help="add the keyphrases or summaries, so that --data scores the file as the set",
    )


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.exports import exported_lines

    for line in exported_lines(arguments.dataset, arguments.split, with_gold=arguments.with_gold):
        print(line.decode(), end="")
    return 0
