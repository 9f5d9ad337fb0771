import csv

import pytest

import keybench as kb
from keybench.errors import InputError
from keybench.report.charts import charts
from keybench.report.plots import plot_of
from tests.report.runs import noisy, reported, run_of

GOLD = ["dunes", "tidal turbines", "turbines tidal power", "tidal moon", "a very deep blue ocean"]
DOCUMENTS = [
    {
        "text": "Dunes hide tidal turbines that make power" + " again" * number,
        "keyphrases": GOLD,
        "venue": "=odd" if number % 2 else "even",
        "year": str(2003 - number // 4),
    }
    for number in range(8)
]


@pytest.fixture(scope="module")
def run():
    answers = [["dunes", "tidal moon"] if number % 2 else ["tidal turbines"] for number in range(8)]
    return kb.compare([], DOCUMENTS, predictions={"mine": answers}, metrics=["R@10"])


def values(run, by):
    return {row.slice: (pytest.approx(row.value), row.n) for row in run.slices(by).itertuples()}


def test_documents_fall_into_quartiles_of_length(run):
    assert values(run, "length") == {f"{words} to {words + 1} words": (0.3, 2) for words in (7, 9, 11, 13)}


def test_any_column_of_the_data_divides_the_documents_and_numbers_are_in_order(run):
    assert values(run, "venue") == {"even": (0.2, 4), "=odd": (0.4, 4)}
    assert list(values(run, "year")) == ["2002", "2003"]


def test_recall_goes_by_the_phrases_length_and_presence(run):
    assert values(run, "phrase_length") == {
        "1 word": (0.5, 8),
        "2 words": (0.5, 16),
        "3 words": (0, 8),
        "4 words or more": (0, 8),
    }
    assert values(run, "presence") == {
        "present": (0.5, 16),
        "reordered": (0, 8),
        "mixed": (0.5, 8),
        "unseen": (0, 8),
    }


def test_a_breakdown_has_a_file_intervals_a_table_and_a_plot(run, tmp_path):
    run.write_report(tmp_path, by=["venue", "presence"], plots=False)
    with (tmp_path / "slices.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["dataset", "method", "metric", "by", "slice", "value", "ci_low", "ci_high", "n"]
    assert rows[1][:5] == ["data", "mine", "R@10", "venue", "'=odd"]
    [(value, low, high)] = [map(float, row[5:8]) for row in rows if row[4] == "mixed"]
    assert low < value < high
    assert "### R@10 by venue" in (tmp_path / "report.md").read_text("utf-8")
    [chart] = [
        each for each in charts(reported(run.results, by="presence").comparisons[0]) if each.kind == "slices"
    ]
    assert plot_of(chart).png.startswith(b"\x89PNG")
    run.write_report(tmp_path, plots=False)
    assert not (tmp_path / "slices.csv").exists()


def test_where_all_find_nothing_none_is_best_even_beside_a_failed_method():
    def broken(text):
        raise ValueError("no")

    run = kb.compare(["tfidf", "first_phrases", broken], DOCUMENTS)
    [breakdown] = reported(run.results, by="presence").sheets[0].breakdowns
    assert breakdown.slices["unseen"].best == []


def test_a_folder_without_its_documents_says_how_to_get_a_breakdown():
    with pytest.raises(InputError, match="keybench run --from"):
        reported(run_of({"d": {"a": noisy(0.3, 1)}}), by="length")
