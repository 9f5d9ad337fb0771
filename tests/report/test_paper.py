"""The tables of real runs, as they go into a paper."""

import csv
import re
import shutil
import statistics
import subprocess
from pathlib import Path

import pytest

import keybench as kb
from keybench.errors import InputError
from keybench.report.charts import charts
from keybench.report.latex import latex
from keybench.report.markdown import markdown
from tests.report.runs import SIGNATURE, noisy, reported, run_of

NO_PLOTS = {"plots": False}
DOCUMENTS = [
    {"text": f"Tidal turbines draw on ocean currents near port {number}.", "keyphrases": ["tidal turbines"]}
    for number in range(10)
]
needs_latex = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "bibtex", "pdftotext"))),
    reason="needs pdflatex, bibtex and pdftotext",
)


def two_sets(**facts):
    methods = {"base": noisy(0.3, 1), "ours": noisy(0.5, 2), "old": noisy(0.1, 3)}
    return run_of({"d": methods, "e": methods}, metrics=("F1@5", "F1@10"), **facts)


def tabular(text):
    """The first table's lines, as cells without their markup."""
    body = text.partition(r"\toprule")[2].partition(r"\bottomrule")[0]
    body = re.sub(
        r"\\hphantom\{\$[^$]*\$\}|\\rlap\{\$[^$]*\$\}|\\multicolumn\{\d+\}\{.\}|\\text\w\w(?=\{)", "", body
    )
    lines = (line.removesuffix(r"\\") for line in body.splitlines() if line.endswith(r"\\"))
    return [[re.sub(r"[{}$_]|\^\{[^}]*\}", "", cell).strip() for cell in line.split("&")] for line in lines]


def table_rows(folder):
    with Path(folder, "table.csv").open(encoding="utf-8") as file:
        return {row["method"]: row for row in csv.DictReader(file)}


def compiled(folder):
    """The text of a two-column paper, as wide as ACL's, with the report's tables and bibliography."""
    Path(folder, "paper.tex").write_text(
        r"\documentclass[11pt,twocolumn,a4paper]{article}\usepackage[margin=2.5cm,columnsep=0.6cm]{geometry}"
        r"\usepackage{booktabs,natbib}\begin{document}\input{table}Text."
        r"\bibliographystyle{plainnat}\bibliography{references}\end{document}"
    )
    pdflatex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    for command in (pdflatex, ["bibtex", "paper"], pdflatex, pdflatex):
        log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert log.returncode == 0, log.stdout
    assert not re.search("Overfull|undefined", log.stdout)
    return subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=folder, text=True)


@needs_latex
def test_one_command_makes_a_generation_papers_two_tables(cli, shared):
    for path in (shared / "reference" / "generation").glob("[ins]*.txt"):
        name, seed = path.stem.split("-")
        Path(f"paper/{name}_gen").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, f"paper/{name}_gen/ours@{seed}.txt")
    words = ["methods=[tfidf]", "report.published=true", "report.cite=true", "report.text=false"]
    assert cli("score", "paper", *words, "--out", "run")[0] == 0

    text = Path("run/table.tex").read_text("utf-8")
    present, absent = (
        {row[0].split("\\")[0]: row[1:] for row in tabular(each)} for each in text.split(r"\end{table*}")[:2]
    )
    assert present["Method"] == ["F1@5", "F1@M"] * 3 + ["Rank"]
    by_seed = [24.550, 24.627, 26.586]  # Inspec's present F1@5, by its authors' script
    assert present["ours"][0] == rf"{statistics.mean(by_seed):.1f}\pm{statistics.stdev(by_seed):.1f}"
    assert absent["ours"][5].startswith(rf"{absent['catSeqTG-2RF1'][5]}\pm")
    assert absent["tfidf"][:2] == ["0.0", "0.0"]
    assert present["KeyBART"][:2] == ["24.5", "29.7"]
    page = " ".join(compiled("run").split())
    for part in ("present keyphrases", "absent keyphrases", "over 2 or 3 seeds", "Hou Pong Chan", "Kulkarni"):
        assert part in page


def test_rows_and_columns_take_the_names_order_and_groups_that_are_asked_for():
    options = {
        "rows": {"Baselines": ("old", "base"), "New": ("ours",)},
        "datasets": {"News": ("e",), "Science": ("d",)},
        "metrics": ("F1@10",),
        "names": {"ours": "Our model", "d": "Inspec", "F1@10": "F"},
        "rank": False,
    }
    assert [
        row[0] if number > 2 else row
        for number, row in enumerate(tabular(latex(reported(two_sets(), **options))))
    ] == [
        ["", "News", "Science"],
        ["", "e", "Inspec"],
        ["Method", "F", "F"],
        *("Baselines", "old", "base", "New", "Our model"),
    ]


def test_columns_can_stand_under_their_metrics():
    assert tabular(latex(reported(two_sets(), group_by="metric")))[:2] == [
        ["", "F1@5", "F1@10", ""],
        ["Method", "d", "e", "d", "e", "Rank"],
    ]


def test_a_row_that_is_left_out_is_named_and_takes_no_part_in_the_tests():
    report = reported(two_sets(), rows=("base", "old"))
    assert report.sheets[0].main.marks == {"base": "*"}
    assert "Left out by report.rows: ours." in markdown(report)


def test_differences_from_the_baseline_follow_the_scores_and_keep_them_in_line():
    results = run_of({"d": {"base": [0.3] * 9, "up": [0.425] * 9, "down": [0.29] * 9}})
    text = latex(reported(results, baseline="base", differences=True))
    assert r"base & 30.0\hphantom{$_{(+000.)}$} \\" in text
    assert r"up & \textbf{42.5}$_{(+12.5)}^{+}$ \\" in text
    assert r"down & 29.0$_{(-1.0)}^{-}$\hphantom{$_{0}$} \\" in text


@pytest.mark.parametrize("signature", ["note", "caption"])
def test_the_caption_and_label_are_the_users_and_the_signature_stands_where_asked(signature):
    text = latex(reported(two_sets(), caption="Results, 100% ours", label="tab:main", signature=signature))
    note, _, caption = text.partition(r"\end{tabular}")[2].partition(r"\caption")
    assert caption.startswith(r"[{Results, 100\% ours.}]")
    assert r"\label{tab:main}" in caption
    assert "randomization test" in caption
    assert (SIGNATURE in note, SIGNATURE in caption) == (signature == "note", signature == "caption")


@needs_latex
@pytest.mark.parametrize(
    ("sets", "width", "floats"),
    [(1, "auto", ["table"]), (6, "auto", ["table*"]), (6, "column", ["table"] * 3)],
)
def test_a_table_fits_one_column_or_two(sets, width, floats, tmp_path):
    methods = {"topical_pagerank": noisy(0.3, 1, 8), "b": noisy(0.5, 2, 8)}
    results = run_of({f"data{number}": methods for number in range(sets)}, metrics=("F1@5", "F1@10"))
    text = latex(reported(results, width=width, rank=False))
    assert re.findall(r"\\begin\{(table\*?)\}", text) == floats
    (tmp_path / "table.tex").write_text(text + r"\nocite{a}")
    (tmp_path / "references.bib").write_text("@misc{a, author={A}, title={B}, year={2000}}")
    assert compiled(tmp_path).count("data") >= sets


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": ("bsae",)}, "Did you mean 'base'"),
        ({"names": {"nobody": "x"}}, "report.names"),
        ({"names": {"old": "base"}}, "base and old would both be called 'base'"),
        ({"published": ("KeyBert",)}, "Did you mean 'KeyBART'"),
        ({"differences": True}, "needs report.baseline"),
        ({"baseline": "base", "rows": ("old",)}, "leaves out the baseline"),
        ({"caption": ("One", "Two")}, "there are 1 paper tables"),
        ({"label": "tab:}\\input{x"}, "may hold only"),
        ({"by": "year"}, "report.by"),
    ],
)
def test_an_option_that_does_not_fit_the_run_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        reported(two_sets(), **options)


def test_a_metrics_direction_and_scale_reach_the_tables_ranks_and_plots():
    @kb.metric(task="keyphrases", direction="lower")
    def size(document, prediction):
        return len(prediction)

    predictions = {"short": [["a"]] * 10, "long": [["a", "b", "c"]] * 10}
    sets = {"d": DOCUMENTS, "e": DOCUMENTS[::-1]}
    run = kb.compare(
        {name: lambda text, own=own: own[0] for name, own in predictions.items()}, sets, metrics=[size]
    )
    text = run.to_latex(baseline="long")
    assert r"short & \textbf{1.000}\rlap{$^{+}$} & \textbf{1.000}\rlap{$^{+}$} & \textbf{1.0} \\" in text
    assert "Lower is better for size." in text
    assert "times 100" not in text
    plots = {chart.name: chart.arguments for chart in charts(reported(run.results).comparisons[0])}
    assert (plots["scores-d"]["names"], plots["scores-d"]["best"]) == (["short", "long"], [True, False])
    assert plots["scores-d"]["axis"].startswith("size (lower is better)")
    assert plots["time-d"]["sign"] == -1
    assert plots["heat-map-keyphrases"]["shares"][0] == [1, 1]


def test_a_metric_without_a_better_direction_has_no_winner():
    results = run_of(
        {"d": {"a": noisy(0.3, 1), "b": noisy(0.6, 2)}},
        metric_facts={"F1@10": {"direction": "neither", "scale": 1, "digits": 2}},
    )
    text = latex(reported(results))
    assert not re.search(r"\\textbf|\\rlap", text)
    assert "Neither higher nor lower" in text


def test_time_calls_tokens_and_cost_stand_in_tables_and_plots():
    def priced(price):
        return lambda text: kb.Answer(["tidal turbines"], input_tokens=100, output_tokens=7, cost=price)

    run = kb.compare({"dear": priced(0.25), "cheap": priced(0.01)}, DOCUMENTS, metrics=["F1@5"])
    assert "| length | CPU s | wall s | calls | tokens in | tokens out | cost |" in run.to_markdown()
    assert tabular(run.to_latex())[-1] == ["cheap", "100.0"]
    assert tabular(run.to_latex(show=["calls", "tokens", "cost"]))[-3:] == [
        ["Method", "F1@5", "Calls", "Tokens in", "Tokens out", "Cost"],
        ["dear", "100.0", "10", "1000", "70", "2.50"],
        ["cheap", "100.0", "10", "1000", "70", "0.10"],
    ]
    plots = {chart.name: chart.arguments for chart in charts(reported(run.results).comparisons[0])}
    assert plots["cost-data"]["points"]["dear"] == pytest.approx([2.5, 100])
    assert plots["tokens-data"]["points"]["cheap"] == [1070, 100]
    assert plots["time-data"]["x_axis"].startswith("Seconds on the clock")


@pytest.mark.parametrize("options", [{}, {"show": []}])
@pytest.mark.parametrize("route", ["function", "file"])
def test_no_table_states_a_budget_that_a_system_broke(route, options, tmp_path):
    wordy = " ".join(["The tide is in."] * 30)
    documents = [{"text": wordy, "summaries": [wordy]}]
    systems = (
        {"methods": {"lead": "lead", "wordy": lambda text: wordy}}
        if route == "function"
        else {"methods": ["lead"], "predictions": {"wordy": [wordy]}}
    )
    kb.compare(datasets=documents, **systems, budget={"words": 50}, out=tmp_path, report=NO_PLOTS | options)
    rows = table_rows(tmp_path)
    assert "longer than the budget" in rows["wordy"]["marks"]
    assert (rows["wordy"]["data length"], rows["lead"]["marks"]) == ("120.0", "")
    for name in ("table.tex", "table.csv", "report.md", "report.html"):
        assert not re.search("budget:50w|budget 50", (tmp_path / name).read_text("utf-8"))
    assert re.search(
        r"wordy\\textsuperscript\{(X,)?L\} & \\textbf", (tmp_path / "table.tex").read_text("utf-8")
    )


def test_a_budget_that_all_kept_is_stated():
    run = kb.compare(["lead"], "sample_summaries", limit=2)
    assert "budget:35w" in run.to_latex()
    assert tabular(run.to_latex())[1][-1] == "Length"


def test_ranks_belong_to_their_table_whatever_the_order_of_a_sweep(cli):
    for name, other in (("d", "the moon"), ("e", "wave power")):
        with Path(f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(
                [["text", "keywords"], ["Tidal turbines work.", f"tidal turbines; {other}"]]
            )
    Path("pair.py").write_text(
        "def finder(text): return ['tidal turbines']\ndef guesser(text): return ['the moon', 'wave power']\n"
    )
    texts = []
    for order in ("present,absent", "absent,present"):
        folders = [f"{name}-{order}" for name in "de"]
        for name, folder in zip("de", folders, strict=True):
            words = ["methods=[pair:finder,pair:guesser]", f"protocol={order}", "--data", f"{name}.csv"]
            assert cli("run", "-m", *words, "--out", folder)[0] == 0
        assert cli("report", *folders, "report.plots=false", "--out", order)[0] == 0
        rows = table_rows(order)
        assert [float(rows[name]["keyphrases, protocol present rank"]) for name in ("finder", "guesser")] == [
            1,
            2,
        ]
        assert [float(rows[name]["keyphrases, protocol absent rank"]) for name in ("finder", "guesser")] == [
            2,
            1,
        ]
        texts.append(Path(order, "table.tex").read_text("utf-8"))
    assert sorted(texts[0].strip().split("\n\n")) == sorted(texts[1].strip().split("\n\n"))
    assert "protocol=" not in texts[0]


def test_a_swept_parameter_labels_its_rows_by_its_values(cli):
    Path("swept.py").write_text("def mine(text, seed=0):\n    return text.split()[seed : seed + 9]\n")
    words = ["methods=[swept:mine]", "datasets=[sample_keyphrases]", "methods.mine.seed=13,42"]
    assert cli("run", "-m", *words, "report.names.mine=Ours", "--out", "run")[0] == 0
    assert [*table_rows("run")] == ["Ours[seed=13]", "Ours[seed=42]", "signature"]


def test_seeds_make_one_row_and_a_method_that_none_affects_has_no_deviation():
    def lucky(text, seed=0):
        return ["tidal turbines" if seed else "port"]

    run = kb.compare([lucky, "first_phrases"], DOCUMENTS, seeds=[0, 1, 2], metrics=["R@10"])
    assert tabular(run.to_latex())[-2:] == [["lucky", r"66.7\pm57.7"], [r"first\phrases", "100.0"]]
    assert "standard deviation over 3 seeds" in run.to_latex()
