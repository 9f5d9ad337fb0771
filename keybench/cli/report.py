"""keybench report"""

import argparse
import os
from pathlib import Path

from keybench.cli.output import complain, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        metavar="RUN",
        nargs="+",
        help="run folders, and overrides such as report.baseline=tfidf, report.metrics=[F1@10], "
        "report.by=length, report.rows=[tfidf,mine], report.published=true, report.text=false or report.plots=false",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="default: the run's own folder; for several runs, a new one under results/",
    )


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.joining import report_again

    overrides = [word for word in arguments.words if "=" in word and not os.path.exists(word)]  # noqa: PTH110 (pathlib's raises on a long caption)
    runs = [Path(word) for word in arguments.words if word not in overrides]
    out = report_again(runs, overrides, arguments.out, show)
    complain(f"Wrote {out}. Open report.html there for plots and examples.")
    return 0
