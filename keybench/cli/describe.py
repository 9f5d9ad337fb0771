"""keybench describe"""

import argparse
from pathlib import Path
from typing import Any

from keybench.cli.output import printable
from keybench.cli.reading import add_reading_arguments, read_values
from keybench.errors import InputError, unknown_name

_OVERRIDES = ("split", "gold", "task")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        metavar="DATASET | OVERRIDE",
        nargs="*",
        help="a data set's name or your file; split=, gold= or task=",
    )
    parser.add_argument("--data", metavar="PATH", help="your documents: a file, a folder or hf://OWNER/NAME")
    parser.add_argument("--train", metavar="PATH", help="your training documents, to count those that leak")
    add_reading_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.describing import describe

    names = [word for word in arguments.words if "=" not in word]
    if len(names) + (arguments.data is not None) != 1:
        raise InputError("Name one data set, as in `keybench describe inspec`, or give --data PATH.")
    chosen: dict[str, Any] = {
        key.rpartition(".")[2]: value
        for key, _, value in (word.partition("=") for word in arguments.words if "=" in word)
    }
    for key in sorted(chosen.keys() - _OVERRIDES):
        raise unknown_name("setting of describe", key, _OVERRIDES)
    data = names[0] if names else arguments.data if "://" in arguments.data else Path(arguments.data)
    facts = describe(
        data, language=arguments.language, read=read_values(arguments), train=arguments.train, **chosen
    )
    width = max(map(len, facts))
    for label, value in facts.items():
        shown = (
            f"{value:,.1f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value
        )
        print(printable(f"{label:<{width}}  {shown}"))
    return 0
