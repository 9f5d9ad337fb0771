import csv
import html
import io
import math
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from keybench.data.catalog.named_sets import manifest
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.protocols import PROTOCOLS
from keybench.metrics.registry import choose
from keybench.report.latex import latex
from keybench.report.markdown import markdown
from keybench.report.published import publications
from keybench.report.terminal import terminal
from keybench.report.write import write_report
from tests.report.runs import SIGNATURE, noisy, reported, run_of

METRICS = ("P@10", "R@10", "F1@5", "F1@10", "R-precision")
AWKWARD = [
    "a_b & <i>50%</i>",
    "=1+1",
    "[bold]x[/bold]",
    "*a* `b` |c| $d$ ~~e~~ _f_",
    "\\input{x} #1 ^--",
    "1. [x](y) &amp;",
    "données ąþ 中文 α",
]
INSPEC = {"split": "test", "gold": "uncontrolled", "documents": 500}


def printed(results, width=80, **options):
    console = Console(file=io.StringIO(), width=width)
    console.print(terminal(reported(results, **options)))
    return console.file.getvalue()


def column_of(methods, cells=None, **options):
    return reported(run_of({"d": methods}, cells=cells), **options).comparisons[0].sheets[0].main


def csv_rows(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


def test_all_that_look_equal_to_the_best_are_bold_but_never_an_oracle():
    methods = {"a": [0.3001], "b": [0.2999], "c": [0.299], "oracle": [0.9]}
    assert column_of(methods, {"oracle": {"marks": ["oracle"]}}).best == ["a", "b"]
    assert (
        latex(reported(run_of({"d": methods}, cells={"oracle": {"marks": ["oracle"]}}))).count(r"\textbf")
        == 2
    )


def test_marks_set_apart_a_clear_winner_from_a_tie():
    methods = {"top": noisy(0.5, 1), "low": noisy(0.2, 2)}
    assert column_of(methods).marks == {"top": "*"}
    assert column_of(methods | {"twin": methods["top"][::-1] - 0.001}).marks == {"top": "~", "twin": "~"}


def test_marks_against_a_baseline_give_the_direction():
    methods = {"base": noisy(0.3, 1), "up": noisy(0.5, 2), "down": noisy(0.1, 3), "same": noisy(0.3, 1)}
    column = column_of(methods, baseline="base")
    assert column.marks == {"up": "+", "down": "-"}
    assert {test.method: test.p_holm for test in column.tests} == pytest.approx(
        {"up": 3 / 10_001, "down": 3 / 10_001, "same": 1}
    )


def test_a_difference_must_survive_holms_correction():
    methods = {"base": [0.1] * 6, "up": [0.2] * 6}  # p = 2 / 64
    assert column_of(methods, baseline="base").marks == {"up": "+"}
    assert column_of(methods | {"same": [0.1] * 6}, baseline="base").marks == {}


def test_scores_without_counts_or_on_other_documents_are_not_tested():
    results = run_of({"d": {"a": noisy(0.5, 1), "b": noisy(0.1, 2)}})
    key = "d", "b", "F1@10"
    results.counts[key] = results.counts[key]._replace(ids=results.counts[key].ids[::-1])
    assert "Marks" not in printed(results)
    results.counts.clear()
    assert "Marks" not in printed(results)


def test_methods_are_ranked_only_where_all_have_scores_and_each_data_counts_once():
    results = run_of(
        {
            "d": {"a": [0.3], "b": [0.2], "c": [0.1], "x": [0.9]},
            "e": {"a": [0.5], "b": [0.5], "c": [0.1], "x": "ValueError"},
            "e-padded": {"a": [0.0], "b": [0.1], "c": [0.2], "x": [0.9]},
        }
    )
    results.datasets[2].hash = results.datasets[1].hash
    ranking = reported(results).comparisons[0].panels[0].ranking
    assert (ranking.average, ranking.left_out) == ({"a": 1.25, "b": 1.75, "c": 3}, ["x"])
    assert ranking.friedman[0] == pytest.approx(26 / 7)


def test_the_terminal_says_all_that_qualifies_a_score():
    report = {
        "notes": ["Stopped early."],
        "tables": {"Classes": [{"class": "sport", "F1": 0.875}]},
        "curves": {"Loss": {"train": [2.5, 1.25]}},
    }
    kea = {
        "marks": ["supervised", "cross-validated"],
        "dropped_from_training": 3,
        "flags": {"input truncated": 1},
        "report": report,
    }
    results = run_of(
        {"d": {"kea": [0.4, 0.2], "one": "ValueError: first", "two": "KeyError: second"}},
        cells={"kea": kea},
        documents=3,
        gold_present=0.79,
        budget="100 words",
        notes=["One article is empty."],
    )
    text = " ".join(printed(results).split())
    for part in [
        "kea (S, CV) 30.0 20.0-40.0 9.5",
        "2 scored, 1 left out",
        "79% of the gold",
        "budget 100 words",
        SIGNATURE,
        "One article is empty.",
        "3 items",
        "input truncated in 1 document",
        "Stopped early.",
        "from 2.5 to 1.25 in 2 epochs",
        "one failed: ValueError: first",
        "two failed: KeyError: second",
        "S: supervised. CV: cross-validated.",
    ]:
        assert part in text
    assert "sport" not in text  # what training found is left to the files
    assert "| sport | 0.875 |" in markdown(reported(results))


@pytest.mark.parametrize("width", [40, 80])
def test_a_narrow_terminal_cuts_no_name_and_no_number(width):
    name = "a_method_with_a_long_name[window=10]"
    metrics = [f"F1@{k}" for k in range(1, 21)]
    text = printed(run_of({"d": {name: [0.123], "b": [0.456]}}, metrics=metrics), width)
    assert max(map(len, text.splitlines())) <= width
    assert name in text
    assert set(metrics) <= set(text.split())
    assert len(re.findall(r" 12\.3(?!-)", text)) == len(re.findall(r" 45\.6(?!-)", text)) == 20


def test_the_default_metrics_fit_80_columns_in_one_table():
    methods = {"topical_pagerank": noisy(0.3, 1), "lambdamart": noisy(0.4, 2), "bad": "ValueError"}
    results = run_of(
        {"d": methods}, metrics=METRICS, cells={"lambdamart": {"marks": ["supervised", "cross-validated"]}}
    )
    assert printed(results).count("topical_pagerank") == 1


def test_users_text_stays_text_in_the_terminal():
    text = printed(
        run_of({"d\x1b]0;x\x07": {name: [0.1] for name in [*AWKWARD, "a\x1b[2J\r\x9b\u202eb"]}}), 160
    )
    assert all(name in text for name in AWKWARD)
    assert r"a\x1b[2J\r\x9b\u202eb" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("name", AWKWARD)
def test_users_text_stays_text_in_markdown(name):
    results = run_of({name: {name: [0.1]}}, notes=[name], cells={name: {"flags": {"cut": 1}}})
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown(reported(results)))
    text = html.escape(name, quote=False)
    assert f"<h2>{text} (keyphrases)</h2>" in page
    assert f">{text}</td>" in page
    assert f"<li>{text}</li>" in page


def test_the_csv_table_holds_text_numbers_and_signatures(tmp_path):
    results = run_of(
        {"@d": {"=1+1": [0.25], "b": "ValueError"}}, metrics=METRICS, cells={"=1+1": {"marks": ["outside"]}}
    )
    write_report(reported(results, metrics=("F1@10", "P@10"), plots=False), tmp_path)
    assert csv_rows(tmp_path / "table.csv") == [
        ["method", "marks", "'@d F1@10", "'@d P@10", "'@d length"],
        ["'=1+1", "outside", "25.0", "25.0", "9.5"],
        ["b", "", "failed", "failed", ""],
        ["signature", "", SIGNATURE, SIGNATURE, ""],
    ]


def test_each_signature_is_given_with_its_columns():
    results = run_of({"d": {"a": [0.1]}, "e": {"a": [0.1]}})
    results.scores[1] = results.scores[1]._replace(signature="prec:k")
    text = markdown(reported(results))
    assert f"Signature for d: `{SIGNATURE}`" in text
    assert "Signature for e: `prec:k`" in text


def test_published_figures_stand_beside_ours_with_their_source(tmp_path):
    results = run_of(
        {"inspec": {"a": [0.1]}},
        metrics=METRICS,
        cells={"a": {"citations": ["wan2008"]}},
        bibtex="@book{data,\n}",
        **INSPEC,
    )
    write_report(reported(results, published=True, plots=False), tmp_path)
    text = (tmp_path / "table.tex").read_text()
    assert r"TF-IDF\textsuperscript{P1} & -- & -- & -- & 36.5 & -- \\" in text
    assert "P1: published, from Gallina" in text
    assert re.findall(r"@\w+\{(\w+)", (tmp_path / "references.bib").read_text()) == [
        "data",
        "gallina2020large",
        "wan2008",
    ]


def test_published_figures_can_be_chosen_and_never_gain_digits():
    results = run_of({"inspec": {"a": [0.1]}}, **INSPEC)
    text = printed(results, published=("KEA",), digits=2)
    assert re.findall(r"(\S+) \(P1\) +(\S+)", text) == [("KEA", "34.5")]
    assert re.search(r"KEA \(P1\) +35\n", printed(results, published=True, digits=0))


@pytest.mark.parametrize(
    "change",
    [
        {"split": "dev"},
        {"gold": "controlled"},
        {"documents": 499},
        {"metrics": ["F1@5"]},
        {"signature": SIGNATURE.replace("returned", "k")},
    ],
)
def test_published_figures_of_another_setting_are_not_shown(change):
    assert "Gallina" not in printed(run_of({"inspec": {"a": [0.1]}}, **INSPEC | change), published=True)


def test_every_published_figure_is_for_a_setting_that_a_run_can_have():
    for paper in publications():
        assert {len(figures) for figures in paper["systems"].values()} == {len(paper["columns"])}
        for column in paper["columns"]:
            data, metric = manifest(column["dataset"]), column["metric"]
            assert data.splits[column["split"]] == column["documents"]
            stemmer = data.stemmed_gold.get(column["split"])
            assert column["signature"] in [
                Evaluator(protocol, choose([metric], {}), data.language, stemmer, data.budget).signature(
                    metric
                )
                for protocol in PROTOCOLS[data.task].values()
            ]


def _unscored():
    results = run_of({"d": {"a": [], "b": []}, "e": {"a": [0.1], "b": [0.2]}})
    assert math.isnan(results.scores[0].value)
    return results


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: run_of({"d": {"a": [0.1], "b": [0.1]}}, metrics=()), "no gold"),
        (lambda: run_of({"d": {"a": "ValueError: no"}}), "a failed: ValueError: no"),
        (lambda: run_of({"d": {"a": [0.0]}}), "1 document,"),
        (_unscored, "n/a: no document could be scored"),
    ],
)
def test_a_run_with_little_in_it_still_gets_every_file(make, expected, tmp_path):
    write_report(reported(make(), baseline="a"), tmp_path)
    for text in (
        printed(make(), 160),
        (tmp_path / "report.md").read_text(),
        (tmp_path / "report.html").read_text(),
    ):
        assert expected in text
        assert not re.search(r"\bnan\b", re.sub(r"base64,\S+", "", text))
    assert all(
        (tmp_path / name).exists()
        for name in ["table.tex", "table.csv", "significance.csv", "references.bib"]
    )


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext"
)
@pytest.mark.parametrize("baseline", [None, AWKWARD[0]])
def test_the_latex_compiles_with_booktabs_alone_and_shows_users_text(baseline, tmp_path):
    methods = {name: noisy(0.1 + 0.05 * number, number, 12) for number, name in enumerate(AWKWARD)}
    methods |= {f"m{number}": noisy(0.2, number, 12) for number in range(33)} | {"bad": "ValueError"}
    results = run_of(
        {"inspec": methods, "x_y%": methods},
        metrics=METRICS[2:],
        cells={"m1": {"marks": ["supervised"]}},
        **INSPEC,
    )
    (tmp_path / "table.tex").write_text(latex(reported(results, baseline=baseline, published=True)), "utf-8")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    log = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"],
        cwd=tmp_path,
        capture_output=True,
        check=False,
    )
    assert log.returncode == 0, log.stdout
    assert not re.search(rb"Overfull|Float too large", log.stdout)
    text = subprocess.run(
        ["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path, capture_output=True, check=True
    ).stdout.decode()
    for part in [
        "b & <i>50%</i>",
        "=1+1",
        "[bold]x[/bold]",
        "\\input{x} #1",
        "[U+4E2D]",
        "failed",
        "Holm",
        "lang:en",
    ]:
        assert part in text


def test_a_column_in_which_nothing_was_found_has_no_best():
    column = column_of({"a": [0, 0.0004], "b": [0, 0]})
    assert (column.best, column.marks) == ([], {})
    assert column_of({"a": [0, 0.2], "b": [0, 0]}).best == ["a"]


def test_a_caption_states_a_limit_once():
    assert latex(reported(run_of({"d": {"a": [0.1, 0.2]}}, limit=2))).count("first 2 documents") == 1
