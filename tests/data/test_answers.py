"""Predictions as language models write them."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keybench.data.model import Dataset, Document
from keybench.data.predictions.answers import parse_answers, parse_keyphrases, parse_summary
from keybench.data.predictions.files import PredictionReader
from keybench.data.read.columns import ReadOptions
from keybench.errors import InputError

CLEAN = ["tidal power", "C*", "2.5D display"]
LISTED = json.dumps(CLEAN)
COMMAS = ", ".join(CLEAN)
AROUND_ALL = (
    "**{}**", "**{}**.", "__{}__", "_{}_", "`{}`", '"{}"', "“{}”", "({})", "[{}]", "{{{}}}", "> {}", "<b>{}</b>",
    "\\boxed{{{}}}", "**Keywords: {}**", "Keywords: **{}**", "**`{}`**", "<s>{}</s>",
    "Here they are:\n\n**{}**\n\nHope this helps!",
)  # fmt: skip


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
        *(form.format(separator.join(CLEAN)) for separator in ("; ", ", ", ";") for form in AROUND_ALL),
        "tidal power;<peos>;C*;2.5D display",
        "tidal power, C* <peos> 2.5D display <eos>",
        ["tidal power", "<peos>", "C*", "<null>", "2.5D display"],
        each("_{p}_"),
        *map(
            lines,
            ["[{n}] {p}", "{n} - {p}", "{n} {p}", "{n}\t{p}", "#{n} {p}", "✅ {p}", "→ {p}", "- [x] {p}"],
        ),
        *map(lines, ["{p}\t0.9{n}", "{p} 0.{n}", "{p}, 0.{n}", "{n}. {p} (score: 0.{n})", "<li>{p}</li>"]),
        *(
            "; ".join(each(form))
            for form in ["{p} (9{n}%)", "{p}=0.{n}", "\\textbf{{{p}}}", "[{p}](http://x.y)"]
        ),
        *map(each, ["[{n}] {p}", "{p} [0.{n}]"]),
        "A. tidal power\nB. C*\nC. 2.5D display",
        "i. tidal power\nii. C*\niii. 2.5D display",
        "tidal power; C*\n2.5D display\n\n(3 keyphrases)",
        "Present keyphrases: tidal power, C*\nAbsent keyphrases: 2.5D display",
        "present: tidal power; C*; absent: 2.5D display",
        "**tidal power;** C*; **2.5D display",
        f"\x1b[1;32m{COMMAS}\x1b[0m",
        "".join(each("<kp>{p}</kp>")),
        ", ".join(each("('{p}', 0.{n})")),
        dict(zip(CLEAN, [0.9, 0.5, 0.1], strict=True)),
        *(
            f"{before}{COMMAS}"
            for before in ["assistant\n", "[INST] List them. [/INST] ", "Final answer: ", "Keywords - "]
        ),
        f"<|im_start|>user\nList them.<|im_end|>\n<|im_start|>assistant\n{COMMAS}<|im_end|>",
        f"<reasoning>So, tides.</reasoning> Thus: <answer>{COMMAS}</answer>",
        f"Here are the keyphrases:\n\n{lines('- {p}')}\n\nHope this helps!".split("\n"),
        f"Keywords: {COMMAS}".split(","),
        f"**{COMMAS}**".split(", "),
        LISTED.split(", "),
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


@pytest.mark.parametrize(
    "line",
    ["gm ( <digit>;<digit> );grey <unk>", "a , b;model .", "x-ray;answer: none;the following", "list<t>;set"],
)
def test_a_line_that_a_program_joined_is_split_at_every_semicolon_and_nothing_else(line):
    assert parse_keyphrases(line) == (line.split(";"), False)


@pytest.mark.parametrize(
    ("output", "was_cleaned"),
    [
        (CLEAN, False),
        (LISTED, False),
        (COMMAS, False),
        ([(phrase, 0.5) for phrase in CLEAN], False),
        (each("{n}. {p}"), True),
        (f"**{COMMAS}**", True),
        (f"Keywords: {COMMAS}", True),
    ],
)
def test_only_more_than_separators_and_scores_counts_as_cleaning(output, was_cleaned):
    assert parse_keyphrases(output) == (CLEAN, was_cleaned)


def test_an_unreadable_answer_fails_alone():
    good, bad = parse_answers([COMMAS, "I'm sorry, I can't."], ["", ""], "keyphrases")
    assert good.value == CLEAN
    assert isinstance(bad, InputError)


@pytest.mark.parametrize("output", [None, 42, {"a", "b"}, [1, 2], b"bytes", "<think>The text is about"])
@pytest.mark.parametrize("parse", [parse_keyphrases, parse_summary])
def test_what_is_no_answer_is_refused(parse, output):
    with pytest.raises(InputError):
        parse(output)


def test_a_list_of_one_loses_its_number_where_the_text_has_the_rest():
    assert parse_keyphrases("1. tidal power", "Tidal power is clean.").value == ["tidal power"]
    assert parse_keyphrases("1. FC Köln", "1. FC Köln won.").value == ["1. FC Köln"]


def test_commas_separate_in_a_stray_answer_among_semicolons(tmp_path):
    assert read(tmp_path, ["a; b", "c; d", "e, f, g"])[2] == ["e", "f", "g"]
    assert read(tmp_path, ["a; b", "c; d", "e, f, g"], text="E, f, g.")[2] == ["e, f, g"]
    assert read(tmp_path, ["a; b", "c; d", "e, f, g"], options=ReadOptions(separator=";"))[2] == ["e, f, g"]


def test_a_summary_keeps_a_label_that_is_the_texts_own():
    assert parse_summary("Summary: Tides rise.", "Summary: Tides rise. More follows.") == (
        "Summary: Tides rise.",
        False,
    )


PIECES = [
    *"#*_ \n;,.:|-`'\"“([{}])<>\\",
    "1. ",
    "2. ",
    "tide",
    "Keywords",
    "Sure, ",
    "```",
    "<peos>",
    "</think>",
    "关键词",
]
answers = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
values = st.recursive(
    answers | st.none() | st.floats() | st.booleans(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["keywords", "summary", "text"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(st.lists(answers | values, min_size=1, max_size=3))
def test_any_output_gives_a_prediction_or_a_clear_error(outputs):
    for parsed in parse_answers(outputs, ["tide"] * len(outputs), "keyphrases"):
        assert isinstance(parsed, InputError) or all(
            phrase and phrase == phrase.strip() for phrase in parsed.value
        )
    for parsed in parse_answers(outputs, ["tide"] * len(outputs), "summaries"):
        assert isinstance(parsed, InputError) or isinstance(parsed.value, str)


@pytest.mark.parametrize("mark", ["#", " ", "*", "\n", "(", "“", "`", "<pad> ", ": ", "keywords "])
def test_a_long_run_of_one_mark_is_read_to_the_end(mark):
    """A pattern that backtracks would take minutes over these."""
    answer = f"tidal power; {mark * (200_000 // len(mark))} end"
    assert parse_summary(answer).value.endswith("end")
    with suppress(InputError):
        assert parse_keyphrases(answer).value[-1].endswith("end")


def test_one_comma_among_lines_is_part_of_a_phrase(tmp_path):
    assert read(tmp_path, ["film\nParis, Texas\nroad"]) == [["film", "Paris, Texas", "road"]]


@pytest.mark.parametrize(
    "answer",
    [
        "<think>Short, then.</think>\nTides rise: twice a day.",
        "Tides rise: twice a day.<|eot_id|>",
        "Here is a one-sentence summary of the text:\n\nTides rise: twice a day.",
        "**Summary:** Tides rise: twice a day.",
        "<t> Tides rise: twice a day. </t>",
        '```json\n{"summary": "Tides rise: twice a day."}\n```',
        [{"summary_text": "Tides rise: twice a day."}],
        "## Summary\nTides rise: twice a day.\n\nLet me know if you need more!",
        "TL;DR: Tides rise: twice a day.",
        "Sure! Tides rise: twice a day.",
        "<summary><p>Tides rise: twice a day.</p></summary>",
        "assistant\n\nTides rise: twice a day.",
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
        ["keywords", "search", "key phrases"],
        ["E. coli", "S. aureus"],
        ["2 factor login", "3 body problem"],
        ["Web 2.0", "Python 3.11"],
        ["assistant", "results", "These Days"],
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
        ("Topics: a, b\nNames: c, d", "a, b"),
        ({"a": 0.2, "b": 0.9, "c": 0.5}, "0.2"),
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
