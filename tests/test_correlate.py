import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import keybench as kb
from keybench.data.ratings.named import PlainUnpickler, load_ratings, rating_set_names

WORDS = ["the", "river", "rose", "over", "the", "old", "town", "at", "night", "and", "many", "people", "fled"]


def length(document, prediction):
    return len(prediction.split())


@pytest.fixture
def table():
    """Twelve documents and four systems. People like long summaries, and their fluency is noise."""
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": f"d{document}",
            "system": f"s{system}",
            "text": f"{' '.join(WORDS)} on day {document}",
            "reference": " ".join(WORDS),
            "summary": " ".join(WORDS[:size]),
            "relevance": size // 3 + 0.5,
            "fluency": random.integers(1, 6),
        }
        for document in range(12)
        for system, size in enumerate(random.integers(1, 13, 4))
    )


def correlate(ratings, metrics=("ROUGE-1-R",), **settings):
    return kb.correlate(ratings, list(metrics), resamples=100, **settings)


def values_at(found, level, coefficient):
    rows = found.correlations.query("level == @level and coefficient == @coefficient")
    return rows.set_index(["metric", "aspect"])["value"]


def test_the_command_writes_every_level_and_coefficient_with_a_table_and_plots(cli, table):
    table.rename(columns={"relevance": "=R&D", "system": "Team"}).to_csv("mine.csv", index=False)
    metrics = "metrics=[ROUGE-1-R,compression]"
    status, out, _ = cli("correlate", "mine.csv", metrics, "--column", "system=Team", "--out", "out")
    found = pd.read_csv("out/correlations.csv")
    assert status == 0 and "ROUGE-1-R" in out
    assert list(found) == [
        "dataset",
        "metric",
        "aspect",
        "level",
        "coefficient",
        "value",
        "ci_low",
        "ci_high",
    ]
    assert len(found) == 2 * 2 * 3 * 3 and set(found["aspect"]) == {"'=R&D", "fluency"}
    assert (found["ci_low"] <= found["ci_high"]).all()
    latex = Path("out/table.tex").read_text()
    assert r"=R\&D" in latex and "tok:unicode" in latex
    assert len(list(Path("out/plots").glob("*.png"))) == 3


def test_a_users_metric_is_correlated_as_scipy_would_even_with_gaps(table):
    table = table.drop([1, 6, 7]).sample(frac=1, random_state=0)
    table.loc[10, "relevance"] = np.nan
    found = correlate(table, [length])
    rated = table.dropna().assign(size=table["summary"].str.split().str.len())
    within = [stats.kendalltau(own["size"], own["relevance"])[0] for _, own in rated.groupby("id")]
    means = rated.groupby("system")[["size", "relevance"]].mean()
    expected = {
        ("document", "kendall"): np.nanmean(within),
        ("system", "pearson"): stats.pearsonr(means["size"], means["relevance"])[0],
        ("pooled", "spearman"): stats.spearmanr(rated["size"], rated["relevance"])[0],
    }
    assert {key: values_at(found, *key)["length", "relevance"] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("direction", ["lower", "neither"])
def test_a_metric_that_agrees_by_falling_is_turned_round_in_tests(table, direction):
    @kb.metric(direction=direction)
    def shortfall(document, prediction):
        return 20 - length(document, prediction)

    table["noise"] = table["fluency"]
    found = correlate(table, [length, shortfall, "noise"], aspects="relevance")
    assert values_at(found, "pooled", "pearson")["shortfall", "relevance"] < -0.9
    tests = found.differences.query("level == 'document' and coefficient == 'spearman'").set_index(
        ["metric", "other"]
    )
    assert tests.loc[("length", "shortfall"), ["difference", "p"]].tolist() == [0, 1]
    assert tests.loc[("shortfall", "noise"), "p_holm"] < 0.05


def two_raters(table):
    return pd.concat([table.assign(rater=n, relevance=table["relevance"] + n) for n in (-1, 1)])


def texts_once(table):
    return table.assign(
        **{name: table[name].where(table["system"] == "s0") for name in ("text", "reference")}
    )


LAYOUTS = {
    "a row for each rater": two_raters,
    "texts in a document's first row alone": texts_once,
    "no ids": lambda table: table.drop(columns="id"),
    "some ids saved as floats": lambda table: table.assign(
        id=table["id"].str[1:] + ["", ".0"] * (len(table) // 2)
    ),
    "percentages": lambda table: table.assign(fluency=[f"{20 * each} %" for each in table["fluency"]]),
    "ids of rows": lambda table: table.assign(id=range(len(table))),
    "summary as the reference": lambda table: table.rename(
        columns={"summary": "Output", "reference": "Summary"}
    ),
    "nested ratings": lambda table: [
        {"scores": {"relevance": [row.pop("relevance")] * 2, "fluency": row.pop("fluency")}} | row
        for row in table.to_dict("records")
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_layouts_give_the_same(table, layout):
    columns = ["aspect", "level", "value", "ci_low"]
    expected = correlate(table).correlations[columns]
    pd.testing.assert_frame_equal(correlate(LAYOUTS[layout](table)).correlations[columns], expected)


def test_files_as_people_save_them_give_the_same(table, workdir):
    expected = correlate(table).correlations["value"].tolist()
    table.to_csv("german.csv", sep=";", decimal=",", encoding="utf-16")
    table.to_excel("book.xlsx")
    table.to_json("lines.jsonl", orient="records", lines=True)
    for name in "german.csv", "book.xlsx", "lines.jsonl":
        assert correlate(name).correlations["value"].tolist() == pytest.approx(expected)


def test_a_decimal_comma_before_three_digits_is_read_where_the_scale_shows_it():
    rows = [{"rating": each, "metric": at} for at, each in enumerate(["4,333", "5", "３"])]
    assert correlate(rows, ["metric"]).values["rating"].tolist() == [4.333, 5, 3]


def test_the_values_that_it_writes_are_a_table_of_ratings(table, workdir):
    first = correlate(table, out="out", plots=False)
    assert correlate("out/values.csv").correlations["value"].tolist() == first.correlations["value"].tolist()


def test_levels_that_the_table_cannot_give_are_left_out(table):
    assert set(correlate(table.drop(columns="system")).correlations["level"]) == {"document", "pooled"}
    assert set(correlate(table.query("system == 's0'")).correlations["level"]) == {"pooled"}


def test_a_constant_metric_has_no_value_and_a_limit_is_stated(table):
    found = correlate(table.assign(flat=1), ["flat", "ROUGE-1-R"], limit=5)
    assert found.correlations.groupby("metric")["value"].count().to_dict() == {"flat": 0, "ROUGE-1-R": 18}
    assert "first 5 of 12 documents" in found.to_markdown() and "first 5 of 12 documents" in found.to_latex()


def test_keyphrases_can_be_rated():
    lists = {"tides; moon": 5, "tide; wind": 3, "sun; wind": 1}
    rows = [
        {"id": 1, "keyphrases": "tide; moon", "prediction": each, "fit": fit} for each, fit in lists.items()
    ]
    assert values_at(correlate(rows, ["F1@M"]), "document", "pearson").item() == 1


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (
            lambda table: table.astype(str).replace({"fluency": {"1": "poor"}}),
            {},
            "'poor' in the column 'fluency'",
        ),
        (lambda table: table.drop(columns=["relevance", "fluency"]), {}, "no column of ratings"),
        (lambda table: table.assign(system="same"), {}, "but another prediction"),
        (lambda table: table.assign(id="same"), {}, "but another text"),
        (lambda table: table.drop(columns="summary"), {}, "no column for what was rated"),
        (lambda table: table.assign(summary=""), {}, "or an empty one"),
        (lambda table: table.assign(system=["S0.", *table["system"][1:]]), {}, "'s0' may be 'S0.'"),
        (lambda table: table.assign(words=["950", "1,020"] * 24), {}, "decimals or thousands"),
        (
            lambda table: pd.concat(
                [table.drop(columns="system"), pd.DataFrame([{"id": "Sum", "fluency": 99}])]
            ),
            {},
            "Record 49 has no prediction",
        ),
        (lambda table: table.drop(columns="reference"), {}, "needs gold"),
        (lambda table: table.assign(summary2="x"), {}, "more than one column"),
        (lambda table: table, {"aspects": ["fluency", "relevanse"]}, "relevanse"),
        (lambda table: table.drop(columns="system"), {"level": "system"}, "choose from: document, pooled"),
        (lambda table: table, {"methods": ["lead"]}, "Unknown setting"),
        (lambda table: "sumeval", {}, "Did you mean 'summeval'"),
        (lambda table: "summeval", {"language": "de"}, "as published"),
    ],
)
def test_bad_input_is_refused(table, change, settings, message):
    with pytest.raises(kb.InputError, match=message):
        correlate(change(table), **settings)


def test_a_runs_folder_is_not_written_into(table, workdir):
    Path("scores.csv").touch()
    with pytest.raises(kb.InputError, match="would be overwritten"):
        correlate(table, out=".")


def test_a_pickle_that_names_a_class_is_refused():
    with pytest.raises(pickle.UnpicklingError, match="only plain data"):
        PlainUnpickler(io.BytesIO(pickle.dumps({"path": Path()}))).load()


def test_the_published_sets_have_their_sizes(shared):
    sets = {name: load_ratings(name) for name in rating_set_names()}
    assert {
        name: (*each.shape, len(each.aspects), len(each.dataset.documents[0].summaries))
        for name, each in sets.items()
    } == {
        "qags_cnndm": (235, 1, 1, 1),
        "qags_xsum": (239, 1, 1, 1),
        "realsumm": (100, 24, 1, 1),
        "summeval": (100, 16, 4, 11),
    }


def test_a_published_sets_protocol_holds_where_it_applies_until_another_is_named(shared):
    def signature(metric, **settings):
        return correlate("qags_xsum", [metric], limit=3, **settings).signatures[metric]

    assert "stem:none" in signature("novel-1")
    assert "tok:rouge155|stem:none|stop:none|refs:mean" in signature("ROUGE-1-F", protocol={"stem": False})
    assert "refs:mean" not in signature("ROUGE-1-F", protocol="rouge-score")
    with pytest.raises(kb.InputError, match="changes none"):
        signature("novel-1", protocol={"multi_reference": "mean"})


def test_rouge_on_summeval_is_near_the_published_row(shared):
    found = values_at(correlate("summeval", ["ROUGE-1-F"]), "document", "spearman")
    assert found.tolist() == pytest.approx([0.167, 0.160, 0.115, 0.326], abs=0.01)


def test_rouge_on_realsumm_is_near_its_authors_figures_with_bart_counted_twice(shared):
    values = correlate("realsumm").values
    found = correlate(pd.concat([values, values.query("system == 'bart_out.txt'").assign(system="again")]))
    assert values_at(found, "document", "spearman").item() == pytest.approx(0.496, abs=0.01)
    assert values_at(found, "system", "pearson").item() == pytest.approx(0.914, abs=0.003)
