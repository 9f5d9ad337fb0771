"""kb.compare: from what a Python caller passes to a run."""

import tempfile
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from keybench.api.runs import Run, expect_run, prepare, run_into
from keybench.config.plan import Held
from keybench.data.catalog.named_sets import is_named
from keybench.data.model import Document
from keybench.data.read.user import is_columns
from keybench.engine.runner import run_experiment
from keybench.errors import InputError
from keybench.methods.base import Method
from keybench.methods.registry import bundles, label_of


def compare(
    methods: Iterable[Any] | Mapping[str, Any] | None = None,
    datasets: Any = None,
    *,
    predictions: Mapping[str, Iterable[Any]] | None = None,
    train: Any = None,
    background: Any = None,
    out: str | PathLike[str] | None = None,
    **settings: Any,
) -> Run:
    """Score methods on data sets.

    A method is a name, a bundle's name, a method object, or a function of the text. A mapping gives each a label,
    and there a method may also be `{"method": method, parameter: value}`. A data set is a name, a path, a DataFrame, an
    iterable of dicts or a dict of columns; a mapping labels those too. `predictions` are outside systems' outputs,
    in order or by id.
    Other keywords are the command line's settings: `metrics=["F1@5"]`, `protocol="padded"`, `language="de"`.
    With `out`, the run folder and its report are kept there.
    """
    folder = None if out is None else Path(out)
    expect_run(folder)
    if not isinstance(predictions, Mapping | None):
        raise InputError('predictions names each system, as in predictions={"mine": outputs}.')
    named, own = _datasets(datasets)
    values = {"methods": _methods(methods), "datasets": named, **settings}
    sources = {"train": train, "background": background}
    values |= {key: str(given) for key, given in sources.items() if isinstance(given, str | PathLike)}
    held = {key: given for key, given in sources.items() if key not in values}
    experiment = prepare(values, Held(own, predictions or {}, **held))
    if folder is not None:
        return run_into(experiment, folder)
    temporary = tempfile.TemporaryDirectory(prefix="keybench-")
    return Run(run_experiment(experiment, Path(temporary.name)), Path(temporary.name), temporary)


def _labelled(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Later holders of a label get a number, unless they are the same."""
    labelled: dict[str, Any] = {}
    for label, value in pairs:
        unique, number = label, 1
        while unique in labelled and not (
            isinstance(value, str) and isinstance(labelled[unique], str) and labelled[unique] == value
        ):
            number += 1
            unique = f"{label} {number}"
        labelled[unique] = value
    return labelled


def _methods(methods: Iterable[Any] | Mapping[str, Any] | None) -> dict[str, Mapping[str, Any]]:
    if not isinstance(methods, Mapping):
        listed = [methods] if isinstance(methods, str | Method) or callable(methods) else list(methods or ())
        expanded = [
            each
            for method in listed
            for each in (bundles().get(method, [method]) if isinstance(method, str) else [method])
        ]
        methods = _labelled((_method_label(method), method) for method in expanded)
    return {str(label): _method_entry(str(label), method) for label, method in methods.items()}


def _method_label(method: Any) -> str:
    return label_of(method.get("method") if isinstance(method, Mapping) else method)


def _method_entry(label: str, method: Any) -> Mapping[str, Any]:
    return {"method": label, **method} if isinstance(method, Mapping) else {"method": method}


def _is_table(value: Any) -> bool:
    """Whether it is {column: cells}. {"abstracts": records} has that shape too, but labels a data set."""
    return is_columns(value) and not all(
        isinstance(cell, Mapping | Document) for cells in value.values() for cell in cells
    )


def _datasets(datasets: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that have a name, as entries of the configuration, and the caller's own."""
    if datasets is None:
        return {}, {}
    if not isinstance(datasets, Mapping) or _is_table(datasets):
        is_one = not isinstance(datasets, list | tuple) or all(
            isinstance(each, Mapping) and not _is_table(each) for each in datasets
        )
        listed = [datasets] if is_one else datasets
        datasets = _labelled(
            (Path(each).stem if isinstance(each, str | PathLike) else "data", each) for each in listed
        )
    named, own = {}, {}
    for label, given in datasets.items():
        if isinstance(given, Mapping) and not _is_table(given):
            named[label] = {"dataset": label, **given}
        elif isinstance(given, str) and (
            is_named(given) or (given.isidentifier() and not Path(given).exists())
        ):
            named[label] = {"dataset": given}
        else:
            own[label] = Path(given) if isinstance(given, PathLike) else given
    return named, own
