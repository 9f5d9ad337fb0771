"""What earlier releases stored, as today's."""

from collections.abc import Mapping
from typing import Any

from keybench.config.settings import Settings
from keybench.parameters import plain
from keybench.runs.results import Results


def identify_version_1(results: Results) -> None:
    """Format 1 stored no identity with a result. Its configuration has the same facts."""
    config = results.config
    analyzer = config.get("analyzer") or {}
    settings = (
        {"analyzer": analyzer.get("model") or analyzer.get("name"), "top": config.get("top")}
        if analyzer
        else {}
    )
    for cell in results.cells:
        if "outside" in cell.marks:
            cell.identity = {"method": "outside"}
        else:
            cell.identity = {"method": cell.name or "custom", "seed": results.seed, **settings}
            if "supervised" in cell.marks and "folds" in config:
                cell.identity["folds"] = config["folds"]


def has_same(setting: str, earlier: Mapping[str, Any], config: Mapping[str, Any]) -> bool:
    """Whether two configurations agree on a setting. The earlier may lack what a later release added."""
    default = plain(Settings()).get(setting)
    before, now = earlier.get(setting, default), config.get(setting, default)
    if not (isinstance(before, Mapping) and isinstance(now, Mapping)):
        return before == now
    if setting == "methods":
        return before.keys() == now.keys() and _agree(before, now)
    return {**(default or {}), **before} == {**(default or {}), **now}


def _agree(before: Any, now: Any) -> bool:
    if isinstance(before, Mapping) and isinstance(now, Mapping) and before and now:
        return all(_agree(before[name], now[name]) for name in before.keys() & now.keys())
    return before == now
