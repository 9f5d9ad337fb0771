"""Comparisons: from settings to a run folder with its report."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.api.reports import Reportable, check_report
from keybench.config.plan import Held, make_plan
from keybench.config.settings import Settings, settings_from
from keybench.engine.comparisons import Experiment, load_experiment
from keybench.engine.outside import with_datasets
from keybench.engine.recording import outline
from keybench.engine.runner import MAY_DIFFER, run_experiment
from keybench.errors import InputError
from keybench.runs import folder as run_folder
from keybench.runs.counts import per_document_table
from keybench.runs.merge import merge
from keybench.runs.results import Results
from keybench.runs.scores import Score

if TYPE_CHECKING:
    from pandas import DataFrame


class Run(Reportable):
    """A finished comparison."""

    def __init__(self, results: Results, folder: Path, keep_alive: object = None) -> None:
        super().__init__(results, folder)
        self._keep_alive = keep_alive

    @cached_property
    def scores(self) -> "DataFrame":
        """Columns: dataset, method, metric, value, ci_low, ci_high, n, signature, sd, runs."""
        from pandas import DataFrame

        return DataFrame(self.results.scores, columns=list(Score._fields))

    @cached_property
    def per_document(self) -> "DataFrame":
        """Columns: dataset, method, id, metric, value."""
        return per_document_table(self.results.counts).to_pandas()

    @property
    def failures(self) -> dict[tuple[str, str], str]:
        """The error of each data set and method that failed."""
        return {(cell.dataset, cell.method): str(cell.failure) for cell in self.results.failures}

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return self.to_markdown()


def load_run(folder: str | PathLike[str]) -> Run:
    return Run(run_folder.load(Path(folder)), Path(folder))


def prepare(values: Mapping[str, Any], held: Held = Held()) -> Experiment:  # noqa: B008
    """Check all that can be checked, and read the data."""
    experiment = _loaded(settings_from(values), held)
    for message in experiment.idle_settings():
        raise InputError(message)
    check_report(experiment.plan.settings.report, outline(experiment))
    return experiment


def _loaded(settings: Settings, held: Held = Held()) -> Experiment:  # noqa: B008
    check_report(settings.report)  # before any data is read
    return load_experiment(make_plan(with_datasets(settings, held.datasets, held.systems), held))


def expect_run(out: Path | None) -> None:
    """Call this first: from here on, an earlier run in `out` is no longer the latest, whatever goes wrong."""
    if out is not None:
        run_folder.mark_pending(out)


def run_into(
    experiment: Experiment, out: Path | None, on_scores: Callable[[Run], None] = lambda run: None
) -> Run:
    """Run, and write the report. `on_scores` needn't wait for the plots."""
    folder = out or new_folder()
    run_folder.require_free(folder, experiment.config, MAY_DIFFER)
    with run_folder.locked(folder):
        return _reported(Run(run_experiment(experiment, folder), folder), on_scores)


def sweep(jobs: Sequence[Mapping[str, Any]], out: Path | None, on_scores: Callable[[Run], None]) -> Run:
    """One run for each job, in numbered sub-folders, joined as one."""
    # Whatever can be refused is, before any job has run. Experiments hold their data, so they are not kept.
    settings, outlines, idle = list(map(settings_from, jobs)), [], []
    for experiment in map(_loaded, settings):
        outlines.append(outline(experiment))
        idle.append(set(experiment.idle_settings()))
    for message in sorted(set.intersection(*idle)):
        raise InputError(message)
    joined = merge(outlines)
    for each in settings:
        check_report(each.report, joined)
    folder, config = out or new_folder(), {"sweep": len(jobs)}
    folders = [folder / str(number) for number in range(len(jobs))]
    run_folder.require_free(folder, config, ())
    for job, own in zip(outlines, folders, strict=True):
        run_folder.require_free(own, job.config, MAY_DIFFER)
    with run_folder.locked(folder):
        run_folder.claim(folder, config, ())
        results = merge(
            [run_experiment(_loaded(each), own) for each, own in zip(settings, folders, strict=True)]
        )
        run_folder.save(results, folder)
        return _reported(Run(results, folder), on_scores)


def _reported(run: Run, on_scores: Callable[[Run], None]) -> Run:
    on_scores(run)
    run.write_report()
    return run


def new_folder() -> Path:
    """Under results/, named after the time."""
    stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
    for number in count(1):
        folder = Path("results", stamp if number == 1 else f"{stamp}_{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.exists():
                raise InputError("results is not a folder here. Name the run folder with --out.") from None
        else:
            break
    return folder
