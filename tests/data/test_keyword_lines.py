"""A text's own list of keywords never reaches a method."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keybench as kb
from keybench.data.catalog.named_sets import load_documents
from keybench.data.keyword_lines import keyword_lists, without_keyword_line
from keybench.data.model import Document
from tests.data.keyword_layouts import BARE, LABELLED
from tests.helpers import sample_records, write_jsonl

GOLD = ["tide tables", "sea walls", "Bay of Fundy", "storm surge barriers", "coastal erosion", "tidal power"]
BEFORE = "Tide tables tell when the sea will rise against the sea walls."
AFTER = "In this paper, we measure how storms change that, and where."


def document(text, gold=()):
    return Document("1", (text,), keyphrases=tuple((phrase,) for phrase in gold) or None)


def left_of(text, gold=()):
    (blanked,) = without_keyword_line(document(text, gold)).sources
    assert len(blanked) == len(text)
    return words(blanked)


def words(text):
    return re.findall(r"\w+", re.sub(r"</?(?:li|ul|h2)>|\\begin|\\end\{\w+\}", "", text))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("layout", LABELLED)
def test_a_labelled_list_ends_where_prose_resumes(layout, gap):
    keywords = LABELLED[layout](GOLD)
    assert left_of(gap.join([BEFORE, keywords, AFTER])) == words(f"{BEFORE} {AFTER}")
    assert left_of(gap.join([keywords, BEFORE])) == words(BEFORE)
    assert left_of(gap.join([BEFORE, keywords, "1 Introduction"])) == words(f"{BEFORE} 1 Introduction")


@pytest.mark.parametrize("layout", LABELLED | BARE)
def test_gold_is_blanked_in_any_layout_with_or_without_a_label(layout):
    keywords = (LABELLED | BARE)[layout](GOLD)
    assert left_of(f"{BEFORE} {keywords}", GOLD) == words(BEFORE)
    assert left_of(f"{BEFORE[:-1]}\n{keywords}", GOLD) == words(BEFORE)
    assert left_of(f"{AFTER}\n{keywords}\n{BEFORE}", GOLD) == words(f"{AFTER} {BEFORE}")


@pytest.mark.parametrize(
    "keywords",
    [
        "tide tables; sea walls; Bay of Fundy",
        "Tide tables; shipping; sea walls; coastal erosions; tidal power; harbours",
        "tide tables, sea walls, coastal erosion and tidal power",
    ],
)
def test_a_bare_list_need_not_be_the_gold_exactly(keywords):
    assert left_of(f"{AFTER}\n{keywords}", GOLD) == words(AFTER)


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("Tides rise.\n", "Keywords: tide; low moon", "\nTides fall again."),
        ("Tides rise. ", "KEY WORDS: tide, moon.", " Tides fall, too."),
        ("Tides rise ", "Keywords: tide; U.S. policy; E. coli", " The sea is deep."),
        ("Tides rise. ", "Keywords: tide, moon", " 1 Introduction Tides fall."),
        ("Tides rise.\n", "Keywords: tide, moon", "\nJEL codes: Q25"),
        ("tides rise . ", "keywords : tide , moon .", " the sea is deep ."),
        ("La mer monte.\n", "Mots-clés : marée, digue\nde mer", "\nLa mer est profonde."),
        ("El mar sube.\n", "palabras clave: marea; dique", "\nEl mar es profundo."),
        ("O mar sobe.\n", "Palavras-chave: Maré. Dique marítimo. Lua.", "\nO mar é profundo."),
        ("Il mare sale.\n", "Parole chiave:\nmarea\ndiga", "\nIl mare è profondo."),
        ("Das Meer steigt.\n", "Schlüsselwörter: Gezeiten, Deich", "\nDas Meer ist tief."),
        ("Das Meer steigt.\n", "Schlu\u0308sselwo\u0308rter: Gezeiten, Deich", "\nDas Meer ist tief."),
        ("Море растёт.\n", "КЛЮЧЕВЫЕ СЛОВА: прилив, морская\nдамба.", "\nМоре глубокое."),
        ("바다가 오른다.\n", "주제어: 조석, 방조제", "\n바다는 깊다."),
        ("น้ำทะเลขึ้น\n", "คำสำคัญ: น้ำขึ้นน้ำลง กำแพงกันคลื่น", "\n\nทะเลลึก"),
        ("潮汐很大。", "【关键词】潮汐；月球。", "海很深。"),
        ("潮汐很大。\n", "关 键 词：潮汐 月球", "\n海很深，也很蓝。"),
        ("潮が満ちる。\n", "キーワード：潮汐、防波堤", "\n海は深い。"),
    ],
)
def test_just_the_list_goes_in_each_language(before, line, after):
    assert [found.strip() for found in keyword_lists(document(before + line + after))] == [line]


@pytest.mark.parametrize(
    "text",
    [
        "We searched for these keywords: tide, moon.",
        "We searched for the\nkeywords: tide, moon.",
        "Keywords are hard to find.",
        "Keywords help readers. Keyword-based search is old.",
        "Keywords help readers, editors and indexers.",
        "Keywords, titles and abstracts describe a paper.",
        "Keyword search, ranking and retrieval",
        "Extracting Keywords: A Survey\nTides rise.",
        "Keywords\n\nAuthors choose them, and they are seldom checked.",
        "我们检索了以下关键词：潮汐。",
        "We study tide tables, sea walls, coastal erosion, and tidal power.",
        "The following topics are dealt with: tide tables; sea walls; coastal erosion; tidal power; Bay of Fundy",
        "Tide tables, sea walls and tidal power\nTides rise.",
        "Looks at tide tables, sea walls, coastal erosion, tidal power, and harbours.",
    ],
)
def test_prose_stays_even_if_it_is_full_of_gold(text):
    assert keyword_lists(document(text, GOLD)) == []


@pytest.mark.parametrize("gap", ["; ", ", ", "\n"])
def test_a_copy_of_the_gold_is_found_right_after_gold_in_the_prose(gap):
    prose = "We measure coastal erosion and tidal power"
    for label in ("", "Tags: "):
        assert left_of(f"{prose} {label}{gap.join(GOLD)}", GOLD) == words(prose)


def test_a_section_of_keywords_is_blank():
    paper = Document("1", ("A.",), sections=(("1. KEYWORDS", "tide"), ("Method", "B.")))
    assert without_keyword_line(paper).sections == (("1. KEYWORDS", "    "), ("Method", "B."))


PIECES = [
    "Keywords",
    "Index Terms",
    "关键词",
    "tide",
    "sea walls",
    "The",
    "is",
    "İ",
    "1",
    "<li>",
    *" \n:;,.-#",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_blanking_only_ever_turns_characters_into_spaces(text):
    (blanked,) = without_keyword_line(document(text, ["tide", "sea walls", "1"])).sources
    assert all(new == old or (new == " " and old != "\n") for old, new in zip(text, blanked, strict=True))


@pytest.mark.parametrize("mark", [*" \n#;,.-<\\(a", "a;", "a\n", "Keywords:", "1."])
def test_a_long_run_of_one_mark_is_no_trouble(mark):
    text = f"Keywords: tide{mark * (100_000 // len(mark))} The sea is deep."
    assert left_of(text, ["a", "aa", mark * 1000])[-2:] == ["is", "deep"]


def test_inspec_is_left_alone_and_comes_back_from_every_layout(shared):
    abstracts = list(load_documents("inspec", "dev"))
    assert not any(map(keyword_lists, abstracts))
    for number, abstract in enumerate(each for each in abstracts if len(each.keyphrases) > 1):
        layout = list(LABELLED.values())[number % len(LABELLED)]
        keywords = layout([phrase for (phrase,) in abstract.keyphrases])
        leaking = replace(abstract, sources=(f"{abstract.sources[0]}\n{keywords}",))
        assert words(without_keyword_line(leaking).sources[0]) == words(abstract.sources[0])


def test_a_run_scores_as_if_the_line_were_not_there(workdir, cli):
    clean = [{"text": record["text"], "keyphrases": record["keyphrases"]} for record in sample_records()]
    leaking = [
        {**each, "text": f"Keywords: {json.dumps(each['keyphrases'])}\n\n{each['text']}"} for each in clean
    ]

    def f1(records, **settings):
        run = kb.compare(
            ["first_phrases", "kea"], records[:8], train=records[8:], metrics=["F1@5"], **settings
        )
        return run.scores.value.tolist()

    assert f1(leaking) == f1(clean)
    assert f1(leaking, read={"keyword_lines": True})[0] > f1(clean)[0]
    path = write_jsonl(workdir / "leaking.jsonl", leaking)
    assert "would give the gold away" in " ".join(cli("run", "--data", path, "methods=[tfidf]")[1].split())
    facts = [" ".join(line.split()) for line in cli("describe", "--data", path)[1].splitlines()]
    assert f'Documents with gold in a "Keywords:" line {len(leaking)}' in facts
