"""Metrics against people's ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.config.overrides import merged, override_values
from keybench.config.settings import Settings, settings_from
from keybench.data.ratings.model import Ratings
from keybench.data.ratings.named import load_ratings, rating_set, rating_set_names
from keybench.data.ratings.tables import ratings_from_records, read_ratings
from keybench.data.read.columns import ReadOptions
from keybench.engine.correlating import Agreement, CorrelationSettings, agreement
from keybench.engine.sources import check_language
from keybench.errors import InputError, unknown_name
from keybench.files import absolute
from keybench.metrics.names import family_of, split_prefix
from keybench.metrics.registry import choose
from keybench.parameters import configure, parameter_names
from keybench.report import correlations as report
from keybench.report.markdown import markdown_blocks
from keybench.text.languages import language_code

if TYPE_CHECKING:
    from pandas import DataFrame

_AS_IN_A_RUN = ("metrics", "metric", "protocol", "limit", "seed", "cache", "task", "language", "read")
_OF_A_FILE = ("encoding", "separator", "sheet")


class Correlations:
    """How far metrics agree with people."""

    def __init__(self, found: Agreement) -> None:
        self.agreement = found

    @cached_property
    def correlations(self) -> "DataFrame":
        """Columns: dataset, metric, aspect, level, coefficient, value, ci_low, ci_high."""
        return _frame(report.correlation_records(self.agreement))

    @cached_property
    def differences(self) -> "DataFrame":
        """For each pair of metrics. Columns: as above with `other`, `difference` for `value`, and p and p_holm."""
        return _frame(report.difference_records(self.agreement))

    @cached_property
    def values(self) -> "DataFrame":
        """For each rated prediction: id, system, the ratings, and the metrics' values."""
        return _frame(report.value_records(self.agreement))

    @property
    def signatures(self) -> dict[str, str]:
        return {name: metric.signature for name, metric in self.agreement.metrics.items()}

    def to_latex(self) -> str:
        return report.latex(self.agreement)

    def to_markdown(self) -> str:
        return markdown_blocks(report.blocks(self.agreement))

    def for_terminal(self) -> Any:
        from keybench.report.terminal import terminal_blocks

        return terminal_blocks(report.blocks(self.agreement, is_narrow=True))

    def write(self, folder: str | PathLike[str]) -> None:
        """The CSV files, the tables and the plots."""
        report.write_correlations(self.agreement, _writable(folder))

    _repr_markdown_ = __repr__ = to_markdown


def _frame(records: report.Records) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(records[1:], columns=records[0])


def correlate(
    ratings: Any, metrics: Any = None, *, out: str | PathLike[str] | None = None, **settings: Any
) -> Correlations:
    """Correlate metrics with people's ratings: a set's name, a table's path, a DataFrame or a list of dicts.

    Metrics are as in `compare`, or the names of the table's own columns. Other keywords are the settings of
    `keybench correlate`: `aspects=["fluency"]`, `level="system"`, `metric={"nli": {"model": ...}}`, `limit=20`.
    With `out`, the results are written to that folder.
    """
    found = _correlate(ratings, {"metrics": metrics, **settings}, out)
    if out is not None:
        found.write(out)
    return found


def correlate_command(
    ratings: str, overrides: Sequence[str], options: Mapping[str, Any], out: Path | None
) -> Correlations:
    given = {name: value for name, value in options.items() if value}
    return _correlate(ratings, merged(override_values(overrides), given), out)


def _correlate(ratings: Any, values: Mapping[str, Any], out: str | PathLike[str] | None) -> Correlations:
    """`out` is only checked, so that no long run ends in a refusal."""
    if out is not None:
        _writable(out)
    settings, own = _settings(values)
    if isinstance(ratings, str) and ratings in rating_set_names():
        if own.columns or settings.read != ReadOptions() or settings.task or settings.language:
            raise InputError(
                f"{ratings} is read as published. Columns, task and language are for your own table."
            )
        given = {name: value for name, value in values.items() if value is not None}
        settings, own = _settings(merged(_as_published(ratings, settings), given))
        return Correlations(agreement(load_ratings(ratings), settings, own))
    return Correlations(agreement(_own_table(ratings, settings, own), settings, own))


def _writable(folder: str | PathLike[str]) -> Path:
    path = absolute(folder)
    if path.is_file() or (path / "scores.csv").exists():
        raise InputError(
            f"{folder} is a file, or a run whose tables would be overwritten. Choose another folder."
        )
    return path


def _settings(values: Mapping[str, Any]) -> tuple[Settings, CorrelationSettings]:
    own_names = parameter_names(CorrelationSettings())
    for name in values.keys() - {*_AS_IN_A_RUN, *own_names}:
        raise unknown_name("setting of correlate", name, [*_AS_IN_A_RUN, *own_names])
    settings = settings_from({name: value for name, value in values.items() if name in _AS_IN_A_RUN})
    unset: dict[str, Any] = dict.fromkeys(_OF_A_FILE)
    if replace(settings.read, **unset) != ReadOptions():
        raise InputError(f"Here `read` takes {', '.join(_OF_A_FILE)}. Name a column with columns.ROLE=NAME.")
    own = {name: value for name, value in values.items() if name in own_names and value is not None}
    if isinstance(own.get("aspects"), str):
        own["aspects"] = [own["aspects"]]
    return settings, configure(CorrelationSettings(), own, "")


def _names(settings: Settings) -> list[str]:
    return [entry for entry in settings.metrics or () if isinstance(entry, str)]


def _as_published(name: str, settings: Settings) -> dict[str, Any]:
    """The set's settings, with the parameters of just those built-in metrics that are asked for."""
    published = rating_set(name).settings
    families = {each.family for each in choose(filter(family_of, _names(settings)))}
    return published | {
        "metric": {family: own for family, own in published["metric"].items() if family in families}
    }


def _own_table(given: Any, settings: Settings, own: CorrelationSettings) -> Ratings:
    tasks = (family.task for name in _names(settings) if (family := family_of(split_prefix(name)[1])))
    task = settings.task or next(tasks, None)
    wanted = [*own.aspects, *_names(settings)] if own.aspects else ()
    if not isinstance(given, str | PathLike):
        ratings = ratings_from_records(given, "ratings", own.columns, settings.read, task, wanted)
    elif absolute(given).exists():
        ratings = read_ratings(absolute(given), own.columns, settings.read, task, wanted)
    else:
        raise unknown_name("set of ratings, which is no file either:", str(given), rating_set_names())
    check_language(ratings.dataset.name, ratings.dataset.documents, settings.language)
    return replace(
        ratings, dataset=replace(ratings.dataset, language=language_code(settings.language or "en"))
    )
