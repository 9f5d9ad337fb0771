"""What a metric's name says."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from keybench.data.tasks import Task
from keybench.errors import InputError
from keybench.metrics.families import AT_K, FAMILIES, Family
from keybench.metrics.protocols import Part

DEFAULT_METRICS: dict[Task, tuple[str, ...]] = {
    "keyphrases": ("P@10", "R@10", "F1@5", "F1@10", "R-precision"),
    "summaries": ("ROUGE-1-F", "ROUGE-2-F", "ROUGE-L-F", "ROUGE-Lsum-F"),
}
PROTOCOL_METRICS = {"generation": ("present-F1@5", "present-F1@M", "absent-F1@5", "absent-F1@M")}


def family_of(name: str) -> Family | None:
    return next((family for family in FAMILIES if family.matches(name)), None)


def split_prefix(name: str) -> tuple[Part | None, str]:
    parts: tuple[Part, ...] = ("present", "absent")
    return next(
        ((part, name[len(part) + 1 :]) for part in parts if name.startswith(f"{part}-")), (None, name)
    )


def cutoff_of(name: str) -> str:
    """How many phrases a keyphrase metric looks at: a number, M for all, or O for as many as the gold."""
    if found := re.search(f"{AT_K}$", name):
        return found[1]
    return "O" if split_prefix(name)[1] == "R-precision" else "M"


def reads_whole_list(name: str) -> bool:
    return cutoff_of(name) == "M"


def largest_cutoff(names: Iterable[str]) -> int:
    """The largest numeric k among the metrics; 0 if there is none."""
    return max((int(k) for k in map(cutoff_of, names) if k.isdigit()), default=0)


def unknown_metric(name: str, plugins: Iterable[str] = ()) -> InputError:
    _, bare = split_prefix(name)
    listed = [*(family.listed for family in FAMILIES), *plugins]
    number = re.search(r"(?<![Ff0-9])[1-9][0-9]?(?![0-9])|(?<=@)[MOmo]$", bare)
    k = number[0].upper() if number else "10"
    n = k if number and k.isdigit() else "1"
    spelled = [re.sub(r"-n\b", f"-{n}", each.replace("@k", f"@{k}")) for each in listed]
    spelled += [each[:-1] + side for each in spelled if each.endswith("-F") for side in "PR"]
    # Without its last letter, a ROUGE name is equally near to P, R and F. People mean F.
    by_folded = {each.casefold().removesuffix("-f"): each for each in spelled}
    folded = re.sub(r"^f1?(@|$)", "f1@", re.sub(r"-f1?$", "", bare.casefold()))
    nearest = get_close_matches(folded, by_folded, n=1)
    hint = f" Did you mean {name.removesuffix(bare) + by_folded[nearest[0]]!r}?" if nearest else ""
    return InputError(
        f"Unknown metric {name!r}.{hint} Choose from: {', '.join(listed)}; or name your own as MODULE:NAME."
    )
