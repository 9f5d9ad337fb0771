"""Predictions as language models write them."""

import json

import pytest

from keybench.data.model import Dataset, Document
from keybench.data.predictions.files import PredictionReader
from keybench.errors import InputError

CLEAN = ["tidal power", "C*", "2.5D display"]
LISTED = json.dumps(CLEAN)
COMMAS = ", ".join(CLEAN)


def each(form):
    return [form.format(n=number, p=phrase) for number, phrase in enumerate(CLEAN, 1)]


def lines(form):
    return "\n".join(each(form))


def read(tmp_path, values, text="Text.", extra=None, task="keyphrases", **options):
    rows = [{"id": number, "output": value, **(extra or {})} for number, value in enumerate(values)]
    (tmp_path / "system.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    documents = [Document(str(number), (text,)) for number in range(len(values))]
    return (
        PredictionReader(Dataset("data", documents, task), **options)
        .from_file(tmp_path / "system.jsonl")
        .predictions
    )


@pytest.mark.parametrize(
    "answer",
    [
        *map(lines, ["{n}. {p}", "{n}) {p}", "- {p}", "* {p}", "• {p}", "{n}. **{p}**", "**{n}. {p}**"]),
        *map(lines, ['{n}. "{p}"', "- `{p}`", "{n}. {p}.", "{p}", "Keyword {n}: {p}", "1. {p}"]),
        *map(lines, ["{n}. {p}: explanation", "{n}. **{p}**: It is central, as the text says."]),
        *map(lines, ["- **{p}:** why", "- {p} – the main topic", "{n}. {p} (0.9{n})"]),
        lines("{n}. **{p}**\n   The text is about it."),
        *map(each, ["{n}. {p}", "- {p}", "**{p}**", '"{p}"', "{p}.", "{n}. **{p}**: the topic"]),
        "Here are the keyphrases:\n\n" + lines("{n}. {p}"),
        "Here are the keyphrases:\n\n" + lines("  - {p}"),
        "Voici la liste.\n" + lines("- {p}") + "\n\nThey cover the text, I think.",
        "### Keywords\n" + lines("{p}") + "\n\nLet me know if you need more!",
        f"Sure! Here are the keyphrases:\n\n{COMMAS}\n\nThese cover the topics, methods and results.",
        f"Sure, here are 3 keyphrases for the text: {COMMAS}.",
        f"**Keywords:** {COMMAS}",
        *(
            f"{label} {COMMAS}"
            for label in ["Keywords:", "Key concepts:", "Mots-clés :", "Here is the list:"]
        ),
        f"keywords = {LISTED}",
        f"{COMMAS}<|im_end|>",
        f"<pad> {COMMAS}</s><pad><pad>",
        f"{COMMAS}\n\nNote: ranked by relevance",
        f"{COMMAS}\nLet me know if you need more",
        COMMAS.replace(", ", ",\n", 1),
        " <sep> ".join(CLEAN),
        lines("{p}: 0.9{n}"),
        "a) tidal power\nb) C*\nc) 2.5D display",
        "The main keyphrases are tidal power, C*, and 2.5D display.",
        '"tidal power," "C*," and "2.5D display."',
        ", ".join(each('"{p}"')) + ".",
        ", ".join(each("**{p}**")),
        " ".join(each("{n}. {p}")),
        f"<think>Hm, a list:\n- no</think>\n{COMMAS}",
        f"<keywords>{COMMAS}</keywords>",
        f"```json\n{LISTED}\n```",
        f"Here you go:\n```json\n{json.dumps({'keyphrases': CLEAN}, indent=2)}\n```\nAnything else?",
        f"Output: {LISTED}\nThat is all.",
        json.dumps({"keyphrases": CLEAN, "topics": ["x"]}),
        json.dumps([{"phrase": phrase, "score": 1} for phrase in CLEAN]),
        str({"result": CLEAN}),
        {"keywords": COMMAS},
        [lines("{n}. {p}")],
        ["; ".join(CLEAN)],
    ],
    ids=repr,
)
def test_an_answer_gives_the_clean_list_in_every_row_or_in_some(tmp_path, answer):
    assert read(tmp_path, [answer] * 2) == [CLEAN] * 2
    assert read(tmp_path, [CLEAN, answer, CLEAN]) == [CLEAN] * 3


@pytest.mark.parametrize(
    "answer", ["1.潮汐\n2.月球", "1.潮汐 2.月球", "1、潮汐；2、月球", "关键词：潮汐，月球"]
)
def test_chinese_numbers_need_no_space(tmp_path, answer):
    assert read(tmp_path, [answer]) == [["潮汐", "月球"]]


def test_one_comma_among_lines_is_part_of_a_phrase(tmp_path):
    assert read(tmp_path, ["film\nParis, Texas\nroad"]) == [["film", "Paris, Texas", "road"]]


@pytest.mark.parametrize(
    "answer",
    [
        "<think>Short, then.</think>\nTides rise: twice a day.",
        "Tides rise: twice a day.<|eot_id|>",
        "Here is a one-sentence summary of the text:\n\nTides rise: twice a day.",
        "**Summary:** Tides rise: twice a day.",
        ["Tides", "rise:", "twice", "a", "day."],
    ],
)
def test_a_summary_loses_what_is_around_it(tmp_path, answer):
    assert read(tmp_path, [answer], task="summaries") == ["Tides rise: twice a day."]


def test_one_entry_with_commas_in_every_row_is_the_list(tmp_path):
    assert read(tmp_path, [[COMMAS], ["a, b"], ["c"], []]) == [CLEAN, ["a", "b"], ["c"], []]


def test_a_list_of_one_loses_its_marker_among_marked_lists(tmp_path):
    assert read(tmp_path, ["1. a\n2. b", "1. c", ["3. Liga"]]) == [["a", "b"], ["c"], ["3. Liga"]]


@pytest.mark.parametrize(
    "phrases",
    [
        ["3. Liga"],
        ["1. FC Köln"],
        ["2. Bundesliga", "3. Liga"],
        ["1. FC Köln", "football"],
        ["Paris, Texas"],
        ["Paris, Texas", "salt, pepper, and oil", "a; b"],
        ["C*", "A* and D*", "*nix", "__init__", "-1"],
        ["U.S.", "Apple Inc."],
        ["Star Wars: A New Hope", "keywords: a study", "here are dragons"],
        ['"big" data', "rock 'n' roll", "network (CNN)"],
    ],
    ids=repr,
)
def test_a_clean_list_is_not_altered(tmp_path, phrases):
    assert read(tmp_path, [phrases, []]) == [phrases, []]
    assert read(tmp_path, [phrases, CLEAN]) == [phrases, CLEAN]


def test_what_stands_in_the_document_is_a_phrase(tmp_path):
    lists = [["1. FC Köln", "2. Bundesliga"], ["salt, oil, and eggs"]]
    assert read(tmp_path, lists, text="1. FC Köln left the 2. Bundesliga. Salt, oil, and eggs.") == lists


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ([COMMAS], "tidal power, C"),
        ("I'm sorry, but I can't help with that.", "I'm sorry"),
        ('{"keyphrases": ["a", "b', "keyphrases"),
        ('```json\n["a", "b', "json"),
        ({"present": ["a"], "absent": ["b"]}, "present"),
        ("| phrase | score |\n|---|---|\n| a | 1 |", "phrase"),
        ("1. Methods\n   - a\n   - b", "Methods"),
        ("- **Methods:** a, b\n- **Data:** c, d", "Methods"),
        ("Present: a, b\nAbsent: c, d", "a, b"),
        ("a, b, c\nranked by relevance", "a, b, c"),
        ("- a\nb\n- c", "'b'"),
        ("a, b\n\nDas sind die wichtigsten Begriffe.", "Das sind"),
        (["a: the first of all letters", "b: the one that follows it"], "a: the first"),
    ],
    ids=repr,
)
def test_an_ambiguous_answer_is_refused_with_its_line_value_and_cure(tmp_path, answer, shown):
    with pytest.raises(InputError, match=f"line 2: .*{shown}.*entry"):
        read(tmp_path, [CLEAN, answer, CLEAN])


@pytest.mark.parametrize(("task", "empty"), [("keyphrases", []), ("summaries", "")])
def test_null_is_a_missing_prediction_and_empty_is_not(tmp_path, task, empty):
    with pytest.raises(InputError, match=r"no prediction for '1' .*line 2 holds null.*--allow-missing"):
        read(tmp_path, [empty, None], task=task)
    assert read(tmp_path, [empty, None], task=task, allow_missing=True) == [empty, empty]
