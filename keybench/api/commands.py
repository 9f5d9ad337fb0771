"""From a command's overrides and options to settings, methods and repeated runs."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from keybench.api.runs import Run, prepare, run_into, sweep
from keybench.config.overrides import compose_values, expand_sweep, merged, use_config_dir
from keybench.data.catalog.named_sets import is_named
from keybench.files import absolute
from keybench.runs.folder import load
from keybench.runs.repeat import differences, job_folders, repeated_values

logger = logging.getLogger(__name__)


class Command(NamedTuple):
    overrides: Sequence[str]
    options: Mapping[str, Any]  # settings that were given as --options
    config_dir: Path | None = None
    earlier: Path | None = None  # the run to repeat
    is_sweep: bool = False

    def values(self) -> dict[str, Any]:
        """The configuration, on top of conf/ or of the earlier run's."""
        if self.config_dir is not None:
            use_config_dir(self.config_dir)
        if self.earlier is None:
            values = compose_values(self.overrides, self.config_dir)
        else:
            values = repeated_values(self.earlier, self.overrides, self.config_dir)
        options = {key: value for key, value in self.options.items() if value}
        for key in options.keys() & {"train", "background"}:
            is_name = "://" in options[key] or (is_named(options[key]) and not Path(options[key]).exists())
            options[key] = options[key] if is_name else str(absolute(options[key]))
        return merged(values, options)


def carry_out(command: Command, out: Path | None, on_scores: Callable[[Run], None]) -> Run:
    if command.is_sweep:
        jobs = [command._replace(overrides=each).values() for each in expand_sweep(command.overrides)]
        return sweep(jobs, out, on_scores)
    if command.earlier is None:
        return run_into(prepare(command.values()), out, on_scores)
    earlier = load(command.earlier)
    if folders := job_folders(command.earlier):
        run = sweep([command._replace(earlier=each).values() for each in folders], out, on_scores)
    else:
        run = run_into(prepare(command.values()), out, on_scores)
    for difference in differences(earlier, run.results):
        logger.warning("Since %s: %s", command.earlier, difference)
    return run
