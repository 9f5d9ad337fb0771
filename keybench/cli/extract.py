"""keybench extract"""

import argparse

from keybench.cli.applying import add_applying_arguments, method_values
from keybench.cli.output import printable
from keybench.cli.reading import read_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_applying_arguments(parser)
    parser.add_argument(
        "--top", metavar="N", type=int, default=10, help="phrases for each document (default: 10)"
    )
    parser.add_argument(
        "--distinct",
        action=argparse.BooleanOptionalAction,
        help="leave out mere pieces and variants of better phrases (default: only with the default method)",
    )


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.texts import extract, json_line

    documents = read_files(arguments).documents
    for document, phrases in zip(
        documents,
        extract(
            documents, top=arguments.top, distinct=arguments.distinct, **method_values(arguments, extract)
        ),
        strict=True,
    ):
        if arguments.json:
            print(json_line(document.id, phrases), end="")
        elif len(documents) > 1:
            print(printable("\n  ".join([document.id, *(phrase.text for phrase in phrases)])))
        elif phrases:
            print(printable("\n".join(phrase.text for phrase in phrases)))
    return 0
