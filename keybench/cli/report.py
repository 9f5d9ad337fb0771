"""keybench report"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.cli.output import complain, show
from keybench.cli.run import out_folder
from keybench.errors import InputError

if TYPE_CHECKING:
    from keybench.runs.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        metavar="RUN",
        nargs="+",
        help="run folders, and overrides such as report.baseline=tfidf, report.metrics=[F1@10], "
        "report.published=true, report.alpha=0.01, report.digits=2 or report.plots=false",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="default: the run's own folder; for several runs, a new one under results/",
    )


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.runs import report_options
    from keybench.report.terminal import terminal
    from keybench.report.write import write_report
    from keybench.runs.merge import merge, save_merged

    overrides = [word for word in arguments.words if "=" in word and not Path(word).exists()]
    paths = list(dict.fromkeys(Path(word).resolve() for word in arguments.words if word not in overrides))
    changes = _report_values(overrides)
    if not paths:
        raise InputError("Name at least one run folder.")
    results = merge([run for path in paths for run in _runs(path)])
    options = report_options(results, changes)
    shown = terminal(results, options)  # refuses an unknown name before anything is written

    if len(paths) == 1 and (arguments.out or paths[0]).resolve() == paths[0]:
        out = paths[0]
    else:
        out = out_folder(arguments)
        if out.resolve() in paths:
            raise InputError(
                f"{out} is one of the runs to merge, and would be overwritten. Choose another --out."
            )
        save_merged(results, out, paths)
    write_report(results, out, options)
    show(shown)
    complain(f"Wrote {out}. Open report.html there for plots and examples.")
    return 0


def _runs(path: Path) -> "list[Results]":
    """A sweep's predictions and settings are in its jobs' folders."""
    from keybench.runs import folder
    from keybench.runs.repeat import job_folders

    run = folder.load(path)
    jobs = job_folders(path) if run.config else []
    return list(map(folder.load, jobs)) if jobs and all(job.is_dir() for job in jobs) else [run]


def _report_values(overrides: list[str]) -> dict[str, Any]:
    from keybench.config.overrides import override_values

    for override in overrides:
        if not override.startswith("report."):
            raise InputError(
                f"{override!r} is neither a run folder nor report.FIELD=VALUE. A report can't change the scores: "
                "for that, give `keybench run --from RUN` the override."
            )
    return override_values(overrides).get("report", {})
