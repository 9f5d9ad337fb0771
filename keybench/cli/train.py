"""keybench train"""

import argparse
from pathlib import Path

from keybench.cli.applying import add_budget_arguments, add_method_arguments, budget_values, method_values
from keybench.cli.output import complain
from keybench.cli.reading import read_values
from keybench.data.tasks import TASK_FACTS, TASKS
from keybench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="your labelled file or folder, or a data set's name")
    parser.add_argument("--method", metavar="NAME", required=True, help="see `keybench list methods`")
    parser.add_argument(
        "--out", metavar="PATH", type=Path, required=True, help="the model file to write, ending in .npz"
    )
    parser.add_argument("--force", action="store_true", help="replace the model file if it exists")
    parser.add_argument("--task", choices=TASKS, help="for a method that serves both")
    parser.add_argument(
        "--seed", metavar="N", type=int, default=0, help="for sampling and training (default: 0)"
    )
    parser.add_argument("--no-cache", action="store_true", help="keep no tags or checkpoints, and use none")
    add_budget_arguments(parser)
    add_method_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    from keybench.api.arguments import require_savable
    from keybench.api.training import fit

    if arguments.out.suffix != ".npz":  # so that a slip never overwrites the data
        raise InputError(f"--out names the model file, which ends in .npz: {arguments.out} doesn't.")
    if arguments.out.exists() and not arguments.force:
        raise InputError(f"{arguments.out} exists. Choose another --out, or replace it with --force.")
    values = {"task": arguments.task, "seed": arguments.seed, **method_values(arguments, fit)}
    require_savable(values["method"])
    model = fit(
        cache=not arguments.no_cache,
        data=arguments.data,
        budget=budget_values(arguments),
        read=read_values(arguments),
        **values,
    )
    model.save(arguments.out)
    command = TASK_FACTS[model.method.task].command
    complain(f"Saved. Use it with: keybench {command} FILE --model {arguments.out}")
    return 0
