"""keybench run"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.cli.output import complain, show
from keybench.cli.reading import add_reading_arguments, read_values

if TYPE_CHECKING:
    from keybench.api.runs import Run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "overrides",
        metavar="OVERRIDE",
        nargs="*",
        help="such as datasets=[inspec], methods=[tfidf,graph,my_module:mine], methods.textrank.window=5, "
        "metrics=[F1@5], protocol=padded, analyzer=fast, budget.words=50, experiment=NAME, train=NAME, "
        "limit=50, seeds=[0,1,2] or cache=false",
    )
    parser.add_argument(
        "-m",
        "--multirun",
        action="store_true",
        help="sweep overrides such as methods.singlerank.window=2,5,10",
    )
    parser.add_argument(
        "--from", dest="earlier", metavar="RUN", type=Path, help="repeat the run in this folder"
    )
    add_comparison_arguments(parser)


def add_comparison_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", metavar="PATH", help="your documents and their gold: a file, a folder or hf://OWNER/NAME"
    )
    parser.add_argument("--train", metavar="PATH", help="your training documents")
    parser.add_argument(
        "--background", metavar="PATH", help="texts for corpus statistics, such as document frequencies"
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="the run folder (default: a new one under results/)"
    )
    parser.add_argument(
        "--config-dir", metavar="DIR", type=Path, help="a folder with your own methods/ and experiment/"
    )
    add_reading_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    return carry_out(arguments, arguments.overrides, earlier=arguments.earlier, is_sweep=arguments.multirun)


def carry_out(
    arguments: argparse.Namespace,
    overrides: Sequence[str],
    settings: Mapping[str, Any] | None = None,
    *,
    earlier: Path | None = None,
    is_sweep: bool = False,
) -> int:
    """`settings` are those that a command has options of its own for."""
    from keybench.api import commands

    options = {name: getattr(arguments, name) for name in ("data", "language", "train", "background")}
    options |= {"read": read_values(arguments), **(settings or {})}
    command = commands.Command(overrides, options, arguments.config_dir, earlier, is_sweep)
    run = commands.carry_out(command, arguments.out, _show_scores)
    complain(f"Wrote {run.folder}. Open report.html there for plots and examples.")
    return 1 if run.failures else 0


def _show_scores(run: "Run") -> None:
    show(run.for_terminal())
    for (dataset, method), error in run.failures.items():
        complain(f"error: {method} failed on {dataset}: {error}")
