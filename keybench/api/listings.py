"""What keybench has, as rows of text for `keybench list` and for the docs."""

import json

import yaml

from keybench.data.catalog.named_sets import Manifest, dataset_names, manifest
from keybench.files import bundled
from keybench.methods.base import Method, Oracle
from keybench.methods.registry import bundles, method_classes, method_names
from keybench.metrics.protocols import DESCRIPTIONS, PROTOCOLS
from keybench.metrics.registry import described
from keybench.parameters import plain
from keybench.runs.merge import flatten

Rows = list[dict[str, str]]


def _needs(method: Method) -> str:
    gold = (
        "evaluated gold"
        if isinstance(method, Oracle)
        else "training"
        if method.needs_training and method.learns == "gold"
        else ""
    )
    learns = "(can train)" if method.learns == "gold" and not method.needs_training else ""
    return ", ".join(filter(None, [gold or learns, method.extra and f"extra {method.extra[0]}"]))


def methods() -> Rows:
    rows = [
        {
            "Name": name,
            "Task": task,
            "Bundle": ", ".join(
                bundle
                for bundle, members in bundles().items()
                if name in members and all(task in method_classes(each) for each in members)
            ),
            "Needs": _needs(kind()),
            "Description": (kind.__doc__ or "").partition("\n")[0].removesuffix("."),
        }
        for name in method_names()
        for task, kind in method_classes(name).items()
    ]
    return sorted(rows, key=lambda row: (row["Task"], row["Bundle"] or "~", row["Name"]))


def parameters(method: str) -> Rows:
    rows = [
        {"Parameter": name, "Task": task, "Default": value if isinstance(value, str) else json.dumps(value)}
        for task, kind in method_classes(method).items()
        for name, value in flatten(plain(kind())).items()
    ]
    return rows or [{"Parameter": "(none)"}]


def _origin(facts: Manifest) -> str:
    origins = {"yours": facts.restricted, "hub": facts.hub, "downloaded": facts.files}
    return next((name for name, holds in origins.items() if holds), "bundled")


def datasets() -> Rows:
    return [
        {
            "Name": facts.name,
            "Task": facts.task,
            "Language": facts.language,
            "Splits": ", ".join(
                f"{split} {size:,}" if size else split for split, size in facts.splits.items()
            ),
            "Files": _origin(facts),
            "Description": facts.description,
        }
        for facts in sorted(
            map(manifest, dataset_names()),
            key=lambda facts: (facts.task == "categories", facts.task, facts.name),
        )
    ]


def metrics() -> Rows:
    return [{"Name": name, "Task": task, "Description": text} for task, name, text in described()]


def protocols() -> Rows:
    return [
        {"Name": name, "Task": task, "Description": DESCRIPTIONS[name]}
        for task, presets in PROTOCOLS.items()
        for name in presets
    ]


def experiments() -> Rows:
    files = sorted((bundled("conf") / "experiment").glob("*.yaml"))
    return [
        {"Name": file.stem, "Description": yaml.safe_load(file.read_bytes())["description"]} for file in files
    ]
