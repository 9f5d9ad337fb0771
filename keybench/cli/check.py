"""keybench check"""

import argparse
import logging
import math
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
        help="how far a score may fall, as tables show it (default: 0.01)",
    )
    add("--significant", action="store_true", help="count a fall only if it is statistically significant too")
    add("--alpha", type=float, help="the level for --significant, which it implies (default: 0.05)")
    add("--out", metavar="DIR", type=Path, help="where to write check.md and check.xml (default: RUN)")
    add("--update", action="store_true", help="check nothing; make RUN's scores the baseline")
    add("--counts", action="store_true", help="with --update, keep each document's counts too")


def execute(arguments: argparse.Namespace) -> int:
    from keybench.cli.output import show
    from keybench.files import write_atomic
    from keybench.report.markdown import markdown_blocks
    from keybench.report.terminal import terminal_blocks
    from keybench.report.verdict import junit, verdict_blocks
    from keybench.runs import folder
    from keybench.runs.check import TOLERANCE, UPDATE, check, save_baseline

    out = arguments.out or arguments.run
    if not arguments.update:  # first, so that an earlier pass never outlives a check that is refused
        folder.remove_verdict(out)
    tolerance = TOLERANCE if arguments.tolerance is None else arguments.tolerance
    alpha = 0.05 if arguments.significant and arguments.alpha is None else arguments.alpha
    if not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be a number of points, 0 or more, not {tolerance}.")
    if alpha is not None and not 0.001 <= alpha <= 0.5:
        raise InputError(f"--alpha must be from 0.001 to 0.5, not {alpha}.")
    if arguments.counts and not arguments.update:
        raise InputError("--counts says what --update keeps. Give both, or neither.")
    run = folder.load(arguments.run, must_be_latest=True)
    if arguments.update:
        save_baseline(run, arguments.baseline, keep_counts=arguments.counts or alpha is not None)
        logging.getLogger(__name__).info("Wrote the baseline to %s", arguments.baseline)
        return 0

    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. --out names a folder.")
    for path in out / folder.VERDICT_MARKDOWN, out / folder.VERDICT_JUNIT:
        if path.exists():
            raise InputError(f"{path} is not from a check, and would be overwritten. Choose another --out.")
    if not arguments.baseline.exists():
        raise InputError(f"There is no baseline at {arguments.baseline}. To make one, give: {UPDATE}")
    verdict = check(run, folder.load(arguments.baseline), tolerance, alpha)
    blocks = verdict_blocks(verdict)
    show(terminal_blocks(blocks))
    write_atomic(out / folder.VERDICT_MARKDOWN, markdown_blocks(blocks))
    write_atomic(out / folder.VERDICT_JUNIT, junit(verdict))
    return 0 if verdict.passed else 1
