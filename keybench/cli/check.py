"""keybench check"""

import argparse
import logging
from pathlib import Path

from keybench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", type=Path, help="the run folder to check")
    add(
        "--baseline", required=True, metavar="RUN", type=Path, help="a run folder, or one that --update wrote"
    )
    add(
        "--tolerance",
        metavar="POINTS",
        type=float,
        help="how far a score may get worse, as tables show it (default: 0.01)",
    )
    add("--significant", action="store_true", help="count a loss only if it is statistically significant too")
    add("--alpha", type=float, help="the level for --significant, which it implies (default: 0.05)")
    add("--out", metavar="DIR", type=Path, help="where to write check.md and check.xml (default: RUN)")
    add("--update", action="store_true", help="check nothing; make RUN's scores the baseline")
    add("--counts", action="store_true", help="with --update, keep each document's counts too")


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api import gate
    from keybench.cli.output import show

    alpha = 0.05 if arguments.significant and arguments.alpha is None else arguments.alpha
    if arguments.update:
        if arguments.tolerance is not None or arguments.out:
            raise InputError("--update checks nothing, so --tolerance and --out can't apply. Leave them out.")
        gate.update_baseline(arguments.run, arguments.baseline, arguments.counts or alpha is not None)
        logging.getLogger(__name__).info("Wrote the baseline to %s", arguments.baseline)
        return 0
    out = arguments.out or arguments.run
    gate.remove_verdict(out)
    if arguments.counts:
        raise InputError("--counts says what --update keeps. Give both, or neither.")
    outcome = gate.check_run(arguments.run, arguments.baseline, out, arguments.tolerance, alpha)
    show(outcome.for_terminal)
    return 0 if outcome.passed else 1
