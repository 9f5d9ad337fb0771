"""What `report.FIELD=` can change."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Literal

from keybench.errors import InputError
from keybench.parameters import Range

Cost = Literal["length", "time", "calls", "tokens", "cost"]
Order = tuple[str, ...] | Mapping[str, tuple[str, ...]]  # names, or the names of each group


@dataclass(frozen=True)
class ReportOptions:
    baseline: str | None = None  # test the others against this method; None tests all pairs
    alpha: Annotated[float, Range(0.001, 0.5)] = 0.05
    published: bool | tuple[str, ...] = False  # all systems, or those named
    metrics: tuple[str, ...] | None = None  # the paper table's columns; plots and ranks use the first
    rows: Order | None = None  # the methods
    datasets: Order | None = None
    group_by: Literal["dataset", "metric"] = "dataset"  # what the paper table's columns stand under
    names: Mapping[str, str] = field(default_factory=dict)  # what to call a method, data set or metric
    show: tuple[Cost, ...] | None = None  # None: those that tell something
    rank: bool = True
    differences: bool = False  # from the baseline
    digits: Annotated[int, Range(0, 6)] | None = None  # None: the metric's own
    caption: str | tuple[str, ...] | None = None  # this and the next: for all paper tables, or for each
    label: str | tuple[str, ...] | None = None
    signature: Literal["note", "caption"] = "note"
    width: Literal["auto", "column", "page"] = "auto"
    cite: bool = False
    by: str | tuple[str, ...] = ()  # break-downs
    plots: bool = True
    text: bool | Literal["phrases"] = True  # how much of the data the page holds

    def __post_init__(self) -> None:
        for label in listed(self.label):
            if not (label.isascii() and all(each.isalnum() or each in ":._-/+" for each in label)):
                raise InputError(f"report.label: {label!r} may hold only letters, digits and : . _ - / +")
        for name, order in (("rows", self.rows), ("datasets", self.datasets)):
            names = listed(order)
            if order is not None and (not names or len(set(names)) < len(names)):
                raise InputError(f"report.{name} must name at least one, and none twice.")

    def name(self, label: str) -> str:
        """What tables call it. The name given to singlerank also serves singlerank[window=2]."""
        base, bracket, rest = label.partition("[")
        return self.names.get(label, self.names.get(base, base) + bracket + rest)

    @property
    def breakdowns(self) -> list[str]:
        return list(dict.fromkeys(listed(self.by)))


def listed(value: str | Order | None) -> list[str]:
    if isinstance(value, Mapping):
        return list(chain.from_iterable(value.values()))
    return [value] if isinstance(value, str) else list(value or ())


def variants_of(name: str, labels: Collection[str]) -> list[str]:
    """The label, or else those that a sweep or a merge has split it into, such as singlerank[window=2]."""
    return [name] if name in labels else [label for label in labels if label.startswith(f"{name}[")]


def arranged(order: Order | None, labels: Collection[str]) -> dict[str, str]:
    """The labels that `order` keeps, in that order, each with its group."""
    if order is None:
        return dict.fromkeys(labels, "")
    groups = order if isinstance(order, Mapping) else {"": order}
    return {
        label: group
        for group, names in groups.items()
        for name in names
        for label in variants_of(name, labels)
    }
