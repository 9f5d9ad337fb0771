"""The regression gate, from folders to a written verdict."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from keybench.errors import InputError
from keybench.files import write_atomic
from keybench.report.markdown import markdown_blocks
from keybench.report.terminal import terminal_blocks
from keybench.report.verdict import junit, verdict_blocks
from keybench.runs import folder
from keybench.runs.baseline import save_baseline
from keybench.runs.check import check


class Outcome(NamedTuple):
    passed: bool
    for_terminal: Any


def remove_verdict(out: Path) -> None:
    """The first step of a check, so that an earlier pass never outlives a check that is refused."""
    folder.remove_verdict(out)


def check_run(run: Path, baseline: Path, out: Path, tolerance: float | None, alpha: float | None) -> Outcome:
    """Compare the run with the baseline, and write the verdict into `out`."""
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise InputError(f"--tolerance must be a number of points, 0 or more, not {tolerance}.")
    if alpha is not None and not 0.001 <= alpha <= 0.5:
        raise InputError(f"--alpha must be from 0.001 to 0.5, not {alpha}.")
    results = folder.load(run, must_be_latest=True)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. --out names a folder.")
    for path in out / folder.VERDICT_MARKDOWN, out / folder.VERDICT_JUNIT:
        if path.exists():
            raise InputError(f"{path} is not from a check, and would be overwritten. Choose another --out.")
    if not baseline.exists():
        raise InputError(f"There is no baseline at {baseline}. To make this run the baseline, add --update.")
    verdict = check(results, folder.load(baseline), tolerance, alpha)
    blocks = verdict_blocks(verdict)
    write_atomic(out / folder.VERDICT_MARKDOWN, markdown_blocks(blocks))
    write_atomic(out / folder.VERDICT_JUNIT, junit(verdict))
    return Outcome(verdict.passed, terminal_blocks(blocks))


def update_baseline(run: Path, baseline: Path, keep_counts: bool) -> None:
    save_baseline(folder.load(run, must_be_latest=True), baseline, keep_counts)
