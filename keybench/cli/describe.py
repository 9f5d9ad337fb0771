"""keybench describe"""

import argparse
from pathlib import Path

from keybench.cli.output import printable
from keybench.cli.reading import add_reading_arguments, read_values
from keybench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="DATASET | OVERRIDE", nargs="*", help="a data set's name; split=, gold= or task="
    )
    parser.add_argument("--data", metavar="PATH", type=Path, help="your documents: a file or a folder")
    parser.add_argument(
        "--train", metavar="PATH", type=Path, help="your training documents, to count those that leak"
    )
    add_reading_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    from keybench.config.settings import settings_from
    from keybench.engine.describe import describe
    from keybench.engine.sources import dataset_to_describe

    names = [word for word in arguments.words if "=" not in word]
    if len(names) + (arguments.data is not None) != 1:
        raise InputError("Name one data set, as in `keybench describe inspec`, or give --data PATH.")
    chosen = {
        key.rpartition(".")[2]: value
        for key, _, value in (word.partition("=") for word in arguments.words if "=" in word)
    }
    values = {
        "data": arguments.data,
        "language": arguments.language,
        "read": read_values(arguments),
        "task": chosen.pop("task", None),
    }
    values |= {"datasets": {names[0]: {"dataset": names[0], **chosen}}} if names else chosen
    facts = describe(
        dataset_to_describe(
            settings_from({**values, "train": arguments.train and str(arguments.train.absolute())})
        )
    )
    width = max(map(len, facts))
    for label, value in facts.items():
        shown = (
            f"{value:,.1f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value
        )
        print(printable(f"{label:<{width}}  {shown}"))
    return 0
