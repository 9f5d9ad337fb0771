"""The gate's verdict, as blocks for the terminal and Markdown, and as JUnit XML."""

import math
from collections import Counter
from xml.etree import ElementTree

from keybench.metrics import seeds
from keybench.report.controls import visible
from keybench.report.outline import Block, Line
from keybench.report.tables import Entry, Heading, Row, Table
from keybench.report.wording import counted
from keybench.runs.check import Finding, Verdict, default_tolerance


def _points(finding: Finding, value: float, more_digits: int = 0, sign: str = "") -> str:
    digits = (2 if finding.facts.digits <= 2 else 4) + more_digits
    return "" if math.isnan(value) else f"{value * finding.facts.scale:{sign}.{digits}f}"


def _change(finding: Finding) -> str:
    return _points(finding, finding.after - finding.before.value, 1, "+")


def _cell(finding: Finding) -> str:
    return f"{finding.before.method} on {finding.before.dataset}"


def _reason(finding: Finding) -> str:
    if finding.status == "failed":
        return f"{_cell(finding)} failed: {' '.join(finding.failure.split())}"
    if finding.status == "missing":
        return f"{_cell(finding)} has no {finding.before.metric} in the run."
    before, after = _points(finding, finding.before.value), _points(finding, finding.after)
    moved = "fell" if finding.facts.sign > 0 else "rose"
    reason = f"{_cell(finding)}: {finding.before.metric} {moved} from {before} to {after}."
    drops = [
        f"{drop.id} ({_points(finding, drop.before, -1)} to {_points(finding, drop.after, -1)})"
        for drop in finding.worst
    ]
    return f"{reason} Worst documents: {', '.join(drops)}." if drops else reason


def _rule(verdict: Verdict) -> str:
    tolerances = {
        default_tolerance(finding.facts) if verdict.tolerance is None else verdict.tolerance
        for finding in verdict.findings
    }
    usual, *finer = sorted(tolerances, reverse=True)
    worsen = "fall" if all(finding.facts.sign > 0 for finding in verdict.findings) else "get worse"
    rule = f"A score may {worsen} by {usual:g} point{'s' * (usual != 1)}" + "".join(
        f" ({each:g} if unscaled)" for each in finer
    )
    if verdict.alpha is None:
        return rule
    test = "paired randomization test" + f"; {seeds.METHOD}" * verdict.has_seeds
    return f"{rule}, or by more if that is not significant ({test}, Holm's correction, alpha = {verdict.alpha:g})"


def verdict_blocks(verdict: Verdict) -> list[Block]:
    statuses = Counter(finding.status for finding in verdict.findings)
    tally = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
    blocks: list[Block] = [
        Line("title", f"Check {'passed' if verdict.passed else 'failed'}"),
        Line("text", f"{counted(len(verdict.findings), 'score')}: {tally}. {_rule(verdict)}."),
    ]
    names = ["metric", "baseline", "run", "change", *["p"] * (verdict.alpha is not None), "status"]
    rows: dict[str, list[Row]] = {}
    for finding in sorted(verdict.findings, key=lambda finding: not finding.fails):
        if finding.status != "unchanged":
            texts = {
                "metric": finding.before.metric,
                "baseline": _points(finding, finding.before.value),
                "run": _points(finding, finding.after),
                "change": _change(finding),
                "p": "" if finding.p_holm is None else f"{finding.p_holm:.2g}",
                "status": finding.status,
            }
            rows.setdefault(finding.before.dataset, []).append(
                Row(finding.before.method, [Entry(texts[name]) for name in names])
            )
    for dataset, own in rows.items():
        blocks += [Line("subtitle", dataset), Table("method", list(map(Heading, names)), own)]
    reasons = dict.fromkeys(_reason(finding) for finding in verdict.findings if finding.fails)
    return [
        *blocks,
        *(Line("failure", reason) for reason in reasons),
        *(Line("text", note) for note in verdict.notes),
    ]


def junit(verdict: Verdict) -> bytes:
    """One suite for each data set, and one case for each of the baseline's scores."""

    def totals(findings: list[Finding]) -> dict[str, str]:
        return {
            "tests": str(len(findings)),
            "failures": str(sum(finding.fails for finding in findings)),
            "errors": "0",
        }

    root = ElementTree.Element("testsuites", totals(verdict.findings), name="keybench check")
    for dataset in dict.fromkeys(finding.before.dataset for finding in verdict.findings):
        findings = [finding for finding in verdict.findings if finding.before.dataset == dataset]
        suite = ElementTree.SubElement(root, "testsuite", totals(findings), name=visible(dataset))
        for finding in findings:
            name = visible(f"{finding.before.method} {finding.before.metric}")
            case = ElementTree.SubElement(suite, "testcase", classname=visible(dataset), name=name)
            if finding.fails:
                reason = visible(_reason(finding))
                ElementTree.SubElement(case, "failure", type=finding.status, message=reason).text = reason
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"
