"""What `extract`, `summarize` and `train` share."""

import argparse
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from keybench.cli.reading import add_reading_arguments
from keybench.errors import InputError


def add_method_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="a parameter of the method, such as window=5",
    )
    parser.add_argument("--analyzer", metavar="NAME", help="default, fast, spacy, or a spaCy model's name")
    add_reading_arguments(parser)


def add_applying_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="text files, folders or data files; - is standard input"
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--method", metavar="NAME", help="see `keybench list methods`; or your own, as MODULE:NAME"
    )
    which.add_argument(
        "--model", metavar="PATH", type=Path, help="a model that `keybench train` or a run saved"
    )
    parser.add_argument(
        "--config-dir", metavar="DIR", type=Path, help="the folder that names your own --method"
    )
    parser.add_argument("--json", action="store_true", help="print one prediction line for each document")
    add_method_arguments(parser)


def add_budget_arguments(parser: argparse.ArgumentParser) -> None:
    budget = parser.add_mutually_exclusive_group()
    for unit in ("words", "sentences", "characters"):
        budget.add_argument(
            f"--{unit}",
            metavar="N",
            type=int,
            help=f"the most {unit} in a summary{' (default: 100)' * (unit == 'words')}",
        )


def budget_values(arguments: argparse.Namespace) -> dict[str, Any]:
    return {unit: getattr(arguments, unit) for unit in ("words", "sentences", "characters")}


def method_values(arguments: argparse.Namespace, function: Callable[..., Any]) -> dict[str, Any]:
    """Keyword arguments for a function of the Python interface: the method, its parameters and the analysis."""
    from keybench.api.arguments import override_parameters

    values = override_parameters(arguments.set) if arguments.set else {}
    if taken := sorted(values.keys() & inspect.signature(function).parameters.keys()):
        raise InputError(f"--set is for the method's parameters, and {taken[0]} isn't one. See --help.")
    given = {
        "method": getattr(arguments, "model", None) or _own_method(arguments, function) or arguments.method,
        "language": arguments.language,
        "analyzer": arguments.analyzer,
    }
    return values | {name: value for name, value in given.items() if value is not None}


def _own_method(arguments: argparse.Namespace, function: Callable[..., Any]) -> Any:
    if getattr(arguments, "config_dir", None) is None or arguments.method is None:
        return None
    from keybench.api.arguments import configured_method

    is_extracting = function.__name__ == "extract"
    return configured_method(
        arguments.method, arguments.config_dir, "keyphrases" if is_extracting else "summaries"
    )
