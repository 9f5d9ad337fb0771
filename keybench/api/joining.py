"""Reporting again on finished runs, alone or joined."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from keybench.api.runs import new_folder
from keybench.config.overrides import override_values
from keybench.errors import InputError
from keybench.parameters import configure
from keybench.report.comparison import report_of
from keybench.report.option_checks import saved_options
from keybench.report.terminal import terminal
from keybench.report.write import write_report
from keybench.runs import folder as run_folder
from keybench.runs.merge import is_merged, merge, save_merged
from keybench.runs.repeat import job_folders
from keybench.runs.results import Results


def report_again(
    runs: Sequence[Path], overrides: Sequence[str], out: Path | None, show: Callable[[Any], None]
) -> Path:
    """Returns the folder that was written: a lone run's own, unless `out` is another. `show` gets the tables."""
    paths = list(dict.fromkeys(path.resolve() for path in runs))
    if out is not None and out.resolve() not in paths and is_merged(out):
        run_folder.mark_pending(out)
    changes = _changes(overrides)
    if not paths:
        raise InputError("Name at least one run folder.")
    loaded = [run for path in paths for run in _runs(path)]
    results = merge(loaded)
    results.config["cache"] = changes.get("cache", all(run.config.get("cache", True) for run in loaded))
    report = report_of(results, configure(saved_options(results), changes.get("report", {}), "report"))

    is_in_place = len(paths) == 1 and (out or paths[0]).resolve() == paths[0]
    folder = paths[0] if is_in_place else out or new_folder()
    if not is_in_place and folder.resolve() in paths:
        raise InputError(
            f"{folder} is one of the runs to merge, and would be overwritten. Choose another --out."
        )
    with run_folder.locked(folder):
        if not is_in_place:
            save_merged(results, folder, paths)
        write_report(report, folder)
    show(terminal(report))
    return folder


def _runs(path: Path) -> list[Results]:
    """A sweep's predictions and settings are in its jobs' folders."""
    run = run_folder.load(path)
    jobs = job_folders(path) if run.config else []
    return list(map(run_folder.load, jobs)) if jobs and all(job.is_dir() for job in jobs) else [run]


def _changes(overrides: Sequence[str]) -> dict[str, Any]:
    for override in overrides:
        if not override.startswith("report.") and override not in ("cache=false", "cache=true"):
            raise InputError(
                f"{override!r} is neither a run folder nor report.FIELD=VALUE. A report can't change the scores: "
                "for that, give `keybench run --from RUN` the override."
            )
    return override_values(overrides)
