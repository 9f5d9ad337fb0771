"""Several data files that are parts of one set."""

import re
from collections.abc import Iterable, Mapping, Sequence

from keybench.data.read.columns import Roles, Row, folded
from keybench.errors import InputError, name_some

_TABLE = re.compile(
    r"\.(?:(?:jsonl?|ndjson|csv|tsv|tab|ris|bib|txt(?=\.gz))(?:\.gz)?|xlsx?|ods|parquet)$", re.IGNORECASE
)
_SPLIT = re.compile(r"(?<![a-z])(?:(train)(?:ing)?|(val)(?:id|idation)?|(dev)|(test)(?:ing)?)(?![a-z])")


def table_files(names: Iterable[str]) -> list[str]:
    return list(filter(_TABLE.search, names))


def check_one_split(names: Sequence[str], place: str) -> None:
    """Training and test data must not be scored as one set."""
    by_split = {frozenset(map("".join, _SPLIT.findall(name.lower()))): name for name in reversed(names)}
    if len(by_split) > 1:
        raise InputError(
            f"{place} holds several splits: {name_some(sorted(by_split.values()))}. "
            f"Give one file, or choose with a pattern such as '{place}/*test*'."
        )


def check_alike(shards: Mapping[str, Sequence[Row]], place: str, roles: Roles) -> None:
    """A shard that calls a column something else would lose it unseen."""
    for role in roles.aliases if len(shards) > 1 else ():
        names: dict[str, str] = {}
        for shard, rows in shards.items():
            if rows and (found := roles.candidates(role, rows[0].values)):
                names.setdefault(min(folded(column).rstrip("0123456789") for column in found), shard)
        if len(names) > 1:
            (one, first), (other, second), *_ = names.items()
            raise InputError(
                f"{place}: {first} has the {role} under {one!r}, and {second} under {other!r}. "
                "The files of one set must name their columns alike."
            )
