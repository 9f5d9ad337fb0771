"""keybench summarize"""

import argparse
import logging
from pathlib import Path

from keybench.cli.applying import add_applying_arguments, add_budget_arguments, budget_values, method_values
from keybench.cli.output import printable
from keybench.cli.reading import read_files

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_applying_arguments(parser)
    add_budget_arguments(parser)
    parser.add_argument(
        "--each", action="store_true", help="summarize text files one by one, and not together"
    )


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.texts import as_cluster, json_line, summarize

    documents, has_records = read_files(arguments)
    if len(documents) > 1 and not arguments.each and not has_records:
        logger.info("One summary of %d texts. For one summary of each, add --each.", len(documents))
        name = "+".join(Path(file).stem for file in arguments.files)
        documents = [as_cluster(name, documents)]
    for document, summary in zip(
        documents,
        summarize(documents, **budget_values(arguments), **method_values(arguments, summarize)),
        strict=True,
    ):
        if arguments.json:
            print(json_line(document.id, summary), end="")
        else:
            print(
                printable(
                    "\n  ".join([document.id, *summary.splitlines()]) if len(documents) > 1 else summary
                )
            )
    return 0
