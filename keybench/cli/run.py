"""keybench run"""

import argparse
import logging
import time
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.cli.output import complain, show
from keybench.cli.reading import add_reading_arguments, read_values
from keybench.errors import InputError
from keybench.files import absolute

if TYPE_CHECKING:
    from keybench.api.runs import Run

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "overrides",
        metavar="OVERRIDE",
        nargs="*",
        help="such as datasets=[inspec], methods=[tfidf,graph], methods.textrank.window=5, metrics=[F1@5], "
        "protocol=padded, analyzer=fast, budget.words=50, experiment=NAME, train=NAME, seed=1 or cache=false",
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
        "--data", metavar="PATH", type=Path, help="your documents and their gold: a file or a folder"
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
    from keybench.api.runs import plan_run, run_into, sweep
    from keybench.config.overrides import expand_sweep

    if arguments.multirun:
        jobs = [
            values_of(arguments, overrides, arguments.earlier)
            for overrides in expand_sweep(arguments.overrides)
        ]
        return finish(sweep(jobs, partial(out_folder, arguments)))
    if arguments.earlier is not None:
        return finish(_repeat(arguments))
    return finish(run_into(plan_run(values_of(arguments, arguments.overrides)), out_folder(arguments)))


def _repeat(arguments: argparse.Namespace) -> "Run":
    from keybench.api.runs import plan_run, run_into, sweep
    from keybench.runs.folder import load
    from keybench.runs.repeat import differences, job_folders

    earlier, jobs = load(arguments.earlier), job_folders(arguments.earlier)
    values = [values_of(arguments, arguments.overrides, job) for job in jobs or [arguments.earlier]]
    run = (
        sweep(values, partial(out_folder, arguments))
        if jobs
        else run_into(plan_run(values[0]), out_folder(arguments))
    )
    for difference in differences(earlier, run.results):
        logger.warning("Since %s: %s", arguments.earlier, difference)
    return run


def values_of(
    arguments: argparse.Namespace, overrides: Sequence[str], earlier: Path | None = None
) -> dict[str, Any]:
    """The configuration that the overrides and options give, on top of conf/ or of an earlier run's."""
    from keybench.config.overrides import compose_values, merged, on_top_of, use_config_dir
    from keybench.data.catalog.named_sets import dataset_names
    from keybench.runs.repeat import saved_values

    if arguments.config_dir is not None:
        use_config_dir(arguments.config_dir)
    if earlier is None:
        values = compose_values(overrides, arguments.config_dir)
    else:
        values = on_top_of(saved_values(earlier, arguments.config_dir), overrides, arguments.config_dir)
    options = {"data": arguments.data, "language": arguments.language, "read": read_values(arguments)}
    for key in ("train", "background"):
        if (given := getattr(arguments, key)) is not None:
            is_name = given in dataset_names() and not Path(given).exists()
            options[key] = given if is_name else str(absolute(given))
    return merged(values, {key: value for key, value in options.items() if value})


def out_folder(arguments: argparse.Namespace) -> Path:
    if arguments.out is not None:
        return arguments.out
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


def finish(run: "Run") -> int:
    from keybench.report.terminal import terminal

    show(terminal(run.results, run.options()))
    for (dataset, method), error in run.failures.items():
        complain(f"error: {method} failed on {dataset}: {error}")
    run.write_report()  # after the table, which needn't wait for the plots
    complain(f"Wrote {run.folder}. Open report.html there for plots and examples.")
    return 1 if run.failures else 0
