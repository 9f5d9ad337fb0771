"""`keybench score` and `keybench export`."""

import csv
import json
import re
from dataclasses import replace
from itertools import islice

import pytest

import keybench as kb
from keybench.api.exports import exported_lines
from keybench.cli.main import main
from keybench.data.catalog.exports import exported_dataset
from keybench.data.catalog.named_sets import load_dataset
from keybench.data.read.user import read_documents

DATA = [
    {
        "id": "a",
        "text": "Tidal turbines use ocean currents.",
        "keyphrases": ["tidal turbines", "ocean currents"],
    }
]


def write(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines))


def scores(folder, column="value"):
    with (folder / "scores.csv").open() as file:
        return {
            (row["dataset"], row["method"], row["metric"]): float(row[column]) for row in csv.DictReader(file)
        }


def sample(name):
    return load_dataset(name).documents


@pytest.mark.parametrize(
    "answer",
    [
        ["1. tidal turbines", "2. ocean currents"],
        "**tidal turbines; ocean currents**",
        "tidal turbines;<peos>;ocean currents",
        "Here are the keyphrases:\n- tidal turbines\n- ocean currents",
    ],
)
def test_an_answer_scores_the_same_by_every_route_and_is_counted_as_cleaned(workdir, answer):
    write(workdir / "file.jsonl", {"id": "a", "keyphrases": answer})
    write(workdir / "spans.jsonl", {"id": "a", "keyphrases": answer, "spans": []})
    write(workdir / "data.jsonl", *DATA)
    words = [
        "file.jsonl",
        "spans.jsonl",
        "--data",
        "data.jsonl",
        "--out",
        "run",
        "metrics=[F1@M]",
        "report.plots=false",
    ]
    assert main(["score", *words]) == 0
    held = kb.compare(
        {"function": lambda text: answer}, DATA, predictions={"held": [answer]}, metrics=["F1@M"]
    )
    for run in (kb.load_run("run"), held):
        assert run.scores["value"].tolist() == [1, 1]
        assert all("cleaned" in " ".join([*cell.notes, *cell.flags]) for cell in run.results.cells)


@pytest.fixture
def paper(workdir):
    """Two data sets. `mine` has two seeds on one of them, of which the first is perfect and the second empty."""
    gold = ["; ".join(forms[0] for forms in document.keyphrases) for document in sample("sample_keyphrases")]
    write(workdir / "paper/sample_keyphrases/mine@13.txt", *gold)
    write(workdir / "paper/sample_keyphrases/mine@42.txt", *[""] * len(gold))
    write(workdir / "paper/sample_keyphrases/gpt-4.1.txt", *gold)
    summaries = [{"id": each.id, "summary": each.summaries[0]} for each in sample("sample_summaries")]
    write(workdir / "paper/sample_summaries/mine.jsonl", *summaries)
    for stray in ("README.md", "table.tex", "sample_summaries/.DS_Store"):
        write(workdir / "paper" / stray, "Not predictions.")
    return workdir / "paper"


def test_a_folder_gives_one_table_of_its_data_sets_systems_and_seeds(cli, paper, workdir):
    expected = {
        ("sample_keyphrases", "gpt-4.1", "R@M"): 1,
        ("sample_keyphrases", "mine", "R@M"): 0.5,
        ("sample_summaries", "mine", "ROUGE-1-F"): 1,
    }
    for source, out in ((paper, "run"), ("run", "again"), ("run/predictions", "once more")):
        assert cli("score", source, "--out", out, "metrics=[R@M,ROUGE-1-F]")[0] == 0
        assert scores(workdir / out) == expected
    assert scores(workdir / "run", "runs")["sample_keyphrases", "mine", "R@M"] == 2


@pytest.mark.parametrize("folder", ["paper", "paper/sample_summaries"])
def test_a_named_data_set_takes_its_own_part_of_a_folder(cli, paper, workdir, folder):
    assert cli("score", folder, "datasets=[sample_summaries]", "--out", "run")[0] == 0
    assert {key[:2] for key in scores(workdir / "run")} == {("sample_summaries", "mine")}


@pytest.mark.parametrize(
    ("extra", "words", "message"),
    [
        ("inspek/mine.txt", ["paper"], "Did you mean 'inspec'"),
        ("sample_keyphrases/mine.txt", ["paper"], "Two systems are named 'mine'"),
        ("sample_keyphrases/GPT-4.1.csv", ["paper"], "Two systems are named"),
        ("sample_keyphrases/old/mine.txt", ["paper"], "DATASET/SYSTEM.EXT"),
        ("x.txt", ["paper/x.txt", "datasets=[sample_keyphrases,sample_summaries]"], "DATASET/SYSTEM.EXT"),
        ("x.txt", ["paper/x.txt"], "Say what the predictions are for"),
    ],
)
def test_a_folder_that_is_laid_out_otherwise_is_refused(cli, paper, extra, words, message):
    write(paper / extra, "tide")
    status, _, error = cli("score", *words)
    assert status == 2
    assert message in " ".join(error.split())


@pytest.mark.parametrize(
    ("references", "predictions"),
    [
        ([["tide;moon", "owl;<peos>;night"]], ["tide", "owl; night"]),
        ([["tide", "owl", ""], ["moon", "night"]], ["tide", "owl; night"]),
        (
            [[{"id": "x", "keywords": ["tide", "moon"]}, {"id": "y", "keywords": ["owl", "night"]}]],
            [{"id": "y", "output": "owl, night"}, {"id": "x", "output": "tide"}],
        ),
        (
            [
                [{"id": "x", "gold": "tide"}, {"id": "y", "gold": "owl"}],
                [{"id": "y", "gold": "night"}, {"id": "x", "gold": "moon"}],
            ],
            ["tide", "owl; night"],
        ),
    ],
    ids=["lines", "two files", "ids", "two files with ids"],
)
def test_references_need_no_texts(cli, workdir, references, predictions):
    write(workdir / "mine.txt", *predictions)
    words = []
    for number, lines in enumerate(references):
        write(workdir / f"gold{number}.txt", *lines)
        words += ["--references", f"gold{number}.txt"]
    assert cli("score", "mine.txt", *words, "--out", "run", "task=keyphrases", "metrics=[R@M]")[0] == 0
    assert scores(workdir / "run") == {("gold0", "mine", "R@M"): 0.75}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "task=keyphrases|summaries"),
        (["task=keyphrases", "metrics=[present-F1@5]"], "text"),
        (["task=keyphrases", "protocol=generation"], "text"),
        (["task=keyphrases", "protocol=absent"], "text"),
        (["task=keyphrases", "methods=[tfidf]"], "no texts for a method"),
        (["datasets=[sample_keyphrases]"], "stands in for a data set"),
        (["--references", "short.txt", "task=summaries"], "has 1 references"),
    ],
)
def test_references_refuse_what_they_cannot_give(cli, workdir, words, message):
    for name in ("mine.txt", "gold.txt"):
        write(workdir / name, "tide", "owl")
    write(workdir / "short.txt", "tide")
    status, _, error = cli("score", "mine.txt", "--references", "gold.txt", *words)
    assert status == 2
    assert message in " ".join(error.split())


def test_tokenised_references_keep_their_commas_and_split_inside_brackets(cli, workdir):
    lines = ["bist , atpg , test synthesis", "l ( <digit>;<digit> );unigraphs", "tide;moon"]
    write(workdir / "gold.txt", *lines)
    write(workdir / "mine.jsonl", *({"keyphrases": [line.split(";")[0], "owl"]} for line in lines))
    assert cli("score", "mine.jsonl", "--references", "gold.txt", "--out", "run", "metrics=[R@M]")[0] == 0
    assert scores(workdir / "run") == {("gold", "mine", "R@M"): pytest.approx((1 + 1 / 3 + 1 / 2) / 3)}


@pytest.mark.parametrize("setting", ["sheet=x", "predictions=nonsense", "id=nonsense", "text=abstract"])
@pytest.mark.parametrize("gold", [["datasets=[sample_keyphrases]"], ["--references", "mine.jsonl"]])
def test_a_reading_option_that_fits_no_file_is_refused(cli, workdir, gold, setting):
    write(workdir / "mine.jsonl", *[{"keyphrases": ["tide"]}] * 20)
    status, _, error = cli("score", "mine.jsonl", *gold, f"read.{setting}")
    assert (status, f"read.{setting.partition('=')[0]} is set" in error) == (2, True)


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["--references", "gold.txt", "metrics=[ROUGE-1-P]"], 0.5),
        (["--data", "texts.jsonl", "metrics=[compression]"], 3),
    ],
)
def test_the_metrics_show_the_task_where_the_data_cannot(cli, workdir, words, value):
    write(workdir / "mine.txt", "owls hunt")
    write(workdir / "gold.txt", "owls sleep")
    write(workdir / "texts.jsonl", {"text": "owls hunt at night and sleep"})
    assert cli("score", "mine.txt", *words, "--out", "run")[0] == 0
    assert list(scores(workdir / "run").values()) == [value]


@pytest.mark.parametrize("form", ["<t> {} . </t> <t> {} . </t>", "{}.<q>{}.", "{}.<n>{}.</s>", "{}.\\n{}."])
@pytest.mark.parametrize("protocol", ["unicode", "rouge-score"])
def test_sentence_markers_end_sentences_and_are_no_words(cli, workdir, form, protocol):
    write(workdir / "gold.txt", form.format("the river rose", "owls hunt"))
    write(workdir / "other.txt", form.format("cats like milk", "dogs bark"))
    write(workdir / "swapped.txt", form.format("owls hunt", "the river rose"))
    words = ["--references", "gold.txt", f"protocol={protocol}", "metrics=[ROUGE-1-F,ROUGE-Lsum-F]"]
    assert cli("score", "other.txt", "swapped.txt", *words, "--out", "run")[0] == 0
    assert list(scores(workdir / "run").values()) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "refused",
    [["empty.txt"], ["nowhere.txt"], ["mine.txt", "metrics=[F1@none]"], ["mine.txt", "--no-such-option"], []],
)
def test_no_check_passes_on_the_scores_before_a_refused_command(cli, workdir, refused):
    write(workdir / "mine.txt", "tidal turbines")
    write(workdir / "empty.txt")
    write(workdir / "data.jsonl", *DATA)
    score, check = ["--data", "data.jsonl", "--out", "run"], ["check", "run", "--baseline", "baseline"]
    assert [cli("score", "mine.txt", *score)[0], cli(*check, "--update")[0], cli(*check)[0]] == [0, 0, 0]
    earlier = scores(workdir / "run")
    assert [cli("score", *refused, *score)[0], cli(*check)[0], cli(*check, "--update")[0]] == [2, 2, 2]
    assert (scores(workdir / "run"), (workdir / "run/check.md").exists()) == (earlier, False)
    assert [cli("score", "mine.txt", *score)[0], cli(*check)[0]] == [0, 0]


def test_the_placeholder_for_a_number_matches_kp20k_samples_gold(cli, workdir, shared):
    gold = [[forms[0] for forms in document.keyphrases] for document in sample("kp20k_sample")[:100]]
    lines = [re.sub(r"\b0\b", "<digit>", ";".join(phrases)) for phrases in gold]
    assert "<digit>" in "".join(lines)
    write(workdir / "mine.txt", *lines)
    cli("score", "mine.txt", "datasets=[kp20k_sample]", "limit=100", "metrics=[R@M]", "--out", "run")
    assert list(scores(workdir / "run").values()) == [1]


def test_dialogsums_published_output_gets_its_rouge_by_name_and_by_references(cli, workdir, shared):
    output = shared / "reference" / "bertscore" / "dialogsum-bart.txt"
    write(workdir / "gold.txt", *(document.summaries[0] for document in sample("dialogsum")))
    metrics = "metrics=[ROUGE-1-F,ROUGE-2-F,ROUGE-L-F]"
    cli("score", output, "--out", "named", "datasets=[dialogsum]", "datasets.dialogsum.gold=first")
    cli(
        "score",
        output,
        "--out",
        "bare",
        "--references",
        "gold.txt",
        "task=summaries",
        "protocol=rouge-score",
        metrics,
    )
    for out in ("named", "bare"):
        assert list(scores(workdir / out).values()) == pytest.approx([0.4591, 0.2132, 0.3871], abs=5e-5)


@pytest.mark.parametrize(
    ("name", "method"),
    [("scitldr", "lead"), ("semeval_gen", "tfidf"), ("csl_titles", "lead"), ("sample_keyphrases", "tfidf")],
)
def test_an_exported_set_scores_as_the_set_does(cli, workdir, shared, name, method):
    (workdir / "copy.jsonl").write_text(cli("export", name, "--with-gold")[1], "utf-8")
    assert cli("run", "--out", "named", f"datasets=[{name}]", f"methods=[{method}]", "limit=40")[0] == 0
    status, out, _ = cli("run", "--out", "copy", "--data", "copy.jsonl", f"methods=[{method}]", "limit=40")
    assert (status, "exported from" in " ".join(out.split())) == (0, True)
    assert list(scores(workdir / "copy").values()) == list(scores(workdir / "named").values())


@pytest.mark.parametrize("name", ["nus_gen", "semeval2010"])
def test_an_export_brings_back_sections_and_the_published_text_unless_it_was_edited(shared, workdir, name):
    lines = list(islice(exported_lines(name, with_gold=True), 47 if name == "nus_gen" else 3))
    lines[0] = lines[0].replace(b'"text": "', b'"text": "Edited. ')
    (workdir / "copy.jsonl").write_bytes(b"".join(lines))
    edited, *copies = exported_dataset("copy", read_documents(workdir / "copy.jsonl")).documents
    assert edited.sources[0].startswith("Edited. ")
    assert [replace(each, columns=()) for each in copies] == list(sample(name)[1 : len(lines)])
    assert b"exported_original" in lines[-1]


def test_an_export_without_gold_holds_nothing_else(cli):
    records = map(json.loads, cli("export", "sample_keyphrases")[1].splitlines())
    assert {key for record in records for key in record} <= {"id", "title", "text", "category"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [("report.by=length", "needs the texts"), ("report.caption=[One,Two]", "there are 1 paper tables")],
)
def test_a_report_that_cannot_be_made_is_refused_before_any_scoring(workdir, capsys, setting, message):
    write(workdir / "out.txt", "tides")
    words = ["score", "out.txt", "--references", "out.txt", "task=keyphrases", setting, "--out", "run"]
    assert main(words) == 2
    assert message in capsys.readouterr().err
    assert not (workdir / "run").exists()
