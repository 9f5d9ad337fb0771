"""A user's function as a metric."""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from keybench.data.tasks import Task
from keybench.errors import InputError, unknown_name
from keybench.metrics.base import Direction, Metric, Need
from keybench.parameters import plain


class FunctionMetric(Metric):
    """It can still be called as the function."""

    def __init__(self, function: Callable[..., Any], **declared: Any) -> None:
        self.function = function
        named = function.func if isinstance(function, partial) else function
        self.__doc__ = named.__doc__
        vars(self).update(declared)
        self.name = self.name or getattr(named, "__name__", type(named).__name__)
        self._keywords = self._defaults()
        self._given: dict[str, Any] = {}

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def score(self, document: Any, prediction: Any) -> Any:
        return self.function(document, prediction, **self._given)

    def prepare(self, setup: object) -> None:
        for name, value in (self._keywords | self._given).items():
            if value is inspect.Parameter.empty:
                raise InputError(
                    f"its parameter {name} has no default. Give metric.{self.name}.{name}=VALUE."
                )

    def parameters(self) -> dict[str, Any]:
        return plain(self._keywords | self._given)

    def configured(self, values: Mapping[str, Any], place: str) -> Self:
        for name in values.keys() - self._keywords.keys():
            raise unknown_name(f"parameter of {place}", name, self._keywords)
        changed = copy.copy(self)
        changed._given = self._given | dict(values)
        return changed

    def definition(self) -> Any:
        return self.function

    def _defaults(self) -> dict[str, Any]:
        try:
            signature = inspect.signature(self.function)
            positional = signature.bind_partial("document", "prediction").arguments
        except (TypeError, ValueError):
            raise InputError(f"The metric {self.name!r} must take a document and a prediction.") from None
        return {
            name: parameter.default
            for name, parameter in signature.parameters.items()
            if name not in positional
            and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }


def metric(
    function: Callable[..., Any] | None = None,
    /,
    *,
    task: Task | None = None,
    version: str | None = None,
    direction: Direction = "higher",
    scale: float = 1,
    needs: Need | Sequence[Need] | None = None,
    aggregation: str = "mean",
    batch: int = 0,
    concurrency: int = 1,
    name: str = "",
    citations: Sequence[str] = (),
) -> Any:
    """Make a metric of `function(document, prediction)`, which returns a number.

    The document has `id`, `text`, `keyphrases` and `summaries`. The prediction is a list of phrases or a
    summary. With `batch`, the function takes two lists and returns one. A `version` turns the cache on.
    `direction` is "higher", "lower" or "neither", and tables multiply the values by `scale`.
    """
    declare = partial(
        FunctionMetric,
        task=task,
        version=version,
        direction=direction,
        scale=scale,
        needs=needs,
        aggregation=aggregation,
        batch=batch,
        concurrency=concurrency,
        name=name,
        citations=citations,
    )
    if function is not None and not callable(function):
        raise InputError(f"kb.metric takes its settings by name, as in @kb.metric(task={function!r}).")
    return declare if function is None else declare(function)
