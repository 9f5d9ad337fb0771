"""Runs the suites, and prints a Markdown table for each."""

import os
import sys
from importlib import import_module

SUITES = (
    "keyphrases",
    "beside_pke",
    "model_methods",
    "summaries",
    "rouge",
    "metrics",
    "semantic",
    "readers",
    "llm",
    "commands",
    "reports",
    "scale",
)


def cells(row: dict) -> list[str]:
    ratio = row["peer_s"] / row["ours_s"] if row.get("peer_s") else None
    target = ""
    if row.get("target_ratio"):
        target = f"{row['target_ratio']}×, {'met' if ratio >= row['target_ratio'] else 'missed'}"
    elif row.get("limit_s"):
        target = f"{row['limit_s']} s, {'met' if row['ours_s'] < row['limit_s'] else 'missed'}"
    beside = [row["peer"], f"{row['peer_s']:.3g}", f"{ratio:.1f}×"] if ratio else ["", "", ""]
    return [row["work"], f"{row['ours_s']:.3g}", *beside, target, row.get("quality") or ""]


def main() -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[variable] = "1"
    for suite in sys.argv[1:] or SUITES:
        module = import_module(f"benchmarks.{suite}")
        print(f"\n### {suite}\n\n{module.__doc__.splitlines()[0]}\n")
        print("| Work | Ours, s | Peer | Peer, s | Ratio | Target | Quality |\n|:--|--:|:--|--:|--:|:--|:--|")
        for row in module.measure():
            print(f"| {' | '.join(cells(row))} |", flush=True)


main()
