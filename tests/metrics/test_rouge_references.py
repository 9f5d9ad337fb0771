"""ROUGE beside the original Perl script's recorded values, and beside rouge-score."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from rouge_score.rouge_scorer import RougeScorer

from keybench.data.catalog.named_sets import load_dataset
from keybench.metrics.rouge.table import rouge_table

PARTS = {"R": "recall", "P": "precision", "F": "f"}
ROUGE_SCORE_TYPES = {"rouge1": "1", "rouge2": "2", "rouge3": "3", "rougeL": "L", "rougeLsum": "Lsum"}


def assert_equals_perl(path, systems, ids, references, protocol, leave_out=(), **fields):
    expected = pd.read_csv(path, dtype={"item": str})
    expected = expected[~expected.metric.isin(leave_out)]
    ours = {name: name.replace("ROUGE-L", "ROUGE-Lsum") for name in expected.metric.unique()}
    metrics = [f"{name}-{part}" for name in ours.values() for part in PARTS]
    table = rouge_table(systems, references, protocol, metrics, **fields)
    table.index = pd.MultiIndex.from_product([list(systems), ids])
    for name, rows in expected.groupby("metric"):
        assert len(rows) == len(table)
        found = table.loc[list(zip(rows.system, rows["item"], strict=True))]
        for part, column in PARTS.items():
            np.testing.assert_allclose(
                found[f"{ours[name]}-{part}"], rows[column], rtol=0, atol=2e-5, err_msg=name
            )


@pytest.fixture(scope="module")
def duc(shared):
    documents = load_dataset("duc2004").documents
    systems = {}
    for path in sorted((shared / "reference" / "duc2004-systems").glob("*.jsonl")):
        by_id = {row["id"]: row["summary"] for row in map(json.loads, path.read_bytes().splitlines())}
        systems[path.stem] = [by_id[document.id] for document in documents]
    return systems, [document.id for document in documents], [document.summaries for document in documents]


@pytest.fixture(scope="module")
def scitldr(shared):
    documents = load_dataset("scitldr").documents
    return [(document.sources[0].split("\n"), document.summaries) for document in documents]


@pytest.mark.parametrize(
    ("name", "protocol", "options"),
    [
        ("std_l100", "duc", {}),
        ("full_l100", "duc", {}),
        ("b665", "rouge155", {"max_bytes": 665, "leave_out": ["ROUGE-L", "ROUGE-W-1.2"]}),
        ("nostem_nolimit", "rouge155", {"stem": False}),
        ("l100_stop", "duc", {"remove_stop_words": True}),
        ("l100_best", "duc", {"multi_reference": "best-recall"}),
    ],
)
def test_duc_values_equal_the_perl_script(shared, duc, name, protocol, options):
    assert_equals_perl(shared / "reference" / "rouge155" / f"duc2004_{name}.csv", *duc, protocol, **options)


def test_duc_values_are_the_ratios_of_the_perl_scripts_counts(shared, duc):
    systems, ids, references = duc
    table = rouge_table(systems, references, "duc", ["ROUGE-1-R", "ROUGE-1-P", "ROUGE-2-R", "ROUGE-2-P"])
    for row in pd.read_csv(shared / "reference" / "rouge155" / "duc2004_l100_counts.csv").itertuples():
        found = table.loc[row.system, ids.index(row.item)]
        assert found[f"{row.metric}-R"] == row.hits / row.reference_count
        assert found[f"{row.metric}-P"] == row.hits / row.system_count


def test_duc_means_are_the_published_table(duc):
    systems, _, references = duc
    means = (
        rouge_table(systems, references, "duc", ["ROUGE-1-R", "ROUGE-2-R", "ROUGE-4-R"])
        .groupby("system")
        .mean()
    )
    published = {"Lead": [31.44, 6.12, 0.62], "DPP": [39.81, 9.61, 1.57], "ICSISumm": [38.42, 9.80, 1.73]}
    for system, values in published.items():
        assert list(100 * means.loc[system]) == pytest.approx(values, abs=0.0051)


def test_lcsts_values_equal_the_perl_script_on_characters(shared):
    documents = load_dataset("lcsts").documents
    systems = {"first20": [document.sources[0][:20] for document in documents]}
    ids, references = [document.id for document in documents], [document.summaries for document in documents]
    path = shared / "reference" / "rouge155" / "lcsts_first20.csv"
    assert_equals_perl(path, systems, ids, references, "characters", language="zh")


def test_scitldr_values_equal_the_perl_script(shared, scitldr):
    pairs = {
        f"{line}_{number}": (sentences[0], reference)
        for line, (sentences, references) in enumerate(scitldr)
        for number, reference in enumerate(references)
    }
    summaries, references = zip(*pairs.values(), strict=True)
    path = shared / "reference" / "rouge155" / "scitldr_lead1.csv"
    assert_equals_perl(path, {"lead1": summaries}, list(pairs), references, "rouge155")


def test_the_scitldr_protocol_gives_the_first_sentence_its_known_scores(scitldr):
    table = rouge_table([lines[0] for lines, _ in scitldr], [texts for _, texts in scitldr], "scitldr")
    assert list(100 * table.mean())[:3] == pytest.approx([31.31, 11.40, 24.07], abs=0.0051)


def assert_equals_rouge_score(summaries, references, stem):
    scorer = RougeScorer(list(ROUGE_SCORE_TYPES), use_stemmer=stem)
    expected = [
        [value for score in scorer.score_multi(texts, summary).values() for value in score]
        for summary, texts in zip(summaries, references, strict=True)
    ]
    metrics = [f"ROUGE-{name}-{part}" for name in ROUGE_SCORE_TYPES.values() for part in "PRF"]
    found = rouge_table(summaries, references, "rouge-score", metrics, stem=stem)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("stem", [True, False])
def test_scitldr_values_equal_rouge_score(scitldr, stem):
    summaries = ["\n".join(sentences[:2]) for sentences, _ in scitldr]
    assert_equals_rouge_score(summaries, [references for _, references in scitldr], stem)


@pytest.mark.parametrize("stem", [True, False])
@pytest.mark.parametrize("longest", [4, 20, 150])
def test_random_texts_equal_rouge_score(stem, longest):
    chance = random.Random(longest)
    words = ["a", "b", "c", "run", "Runs", "running,", "dying", "die", "3.5", "it's", "e-mail", "café", "İt"]
    words += ["\N{KELVIN SIGN}ing", "x_y", "(a)", "...", "skies"]

    def text():
        vocabulary = chance.sample(words, chance.randint(1, len(words)))
        lines = [
            chance.choices(vocabulary, k=chance.randint(0, longest)) for _ in range(chance.randint(0, 3))
        ]
        return chance.choice(["\n", "\r\n", "\n\n"]).join(
            chance.choice(" \t\xa0").join(line) for line in lines
        )

    items = range(min(300, 4000 // longest))
    references = [[text() for _ in range(chance.randint(1, 3))] for _ in items]
    assert_equals_rouge_score([text() for _ in items], references, stem)
