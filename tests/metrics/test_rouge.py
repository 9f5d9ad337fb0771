import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from keybench.errors import InputError
from keybench.metrics.rouge import encoding, engine
from keybench.metrics.rouge.arrays import looked_up
from keybench.metrics.rouge.table import rouge_table


def value(summary, references, metric="ROUGE-1-F", **options):
    return rouge_table([summary], [references], metrics=[metric], **options).iloc[0, 0]


@pytest.mark.parametrize(
    "text", ["η γάτα κοιμάται", "今天天气很好", "ねこがねる", "बिल्ली सो रही है", "แมวนอน", "고양이가 잔다"]
)
def test_a_text_in_any_script_equals_itself(text):
    assert rouge_table([text], [text]).to_numpy().tolist() == [[1, 1, 1, 1]]


@pytest.mark.parametrize(
    ("summary", "reference", "expected"),
    [
        ("schön", "schän", 0),
        ("scho\N{COMBINING DIAERESIS}n", "SCHÖN", 1),
        ("今天 天气", "今天天气很好。", 0.8),
        ("用ＢＥＲＴ做", "用 bert 做", 1),
        ("किताब", "कातिब", 0),
        ("data\N{SOFT HYPHEN}bases", "database", 1),
        ("", "a", 0),
        ("a", "", 0),
        ("...", "!", 0),
    ],
)
def test_the_default_reads_words_as_a_reader_does(summary, reference, expected):
    assert value(summary, reference) == pytest.approx(expected)


def test_half_an_emoji_is_no_word_and_no_error():
    assert value("Dogs bark. Cats purr \ud83d", "Cats purr. Dogs bark.", "ROUGE-Lsum-F") == 1


def test_only_english_is_stemmed():
    assert value("dogs", "dog") == 1
    assert value("dogs", "dog", stem=False) == value("dogs", "dog", language="de") == 0


@pytest.mark.parametrize("protocol", ["rouge-score", "rouge155", "duc", "scitldr"])
@pytest.mark.parametrize("text", ["η γάτα κοιμάται", "今天天气很好", "基于Transformer的BERT模型"])
def test_ascii_protocols_refuse_other_scripts(protocol, text):
    with pytest.raises(InputError, match="unicode"):
        value(text, text, protocol=protocol)


def test_ascii_protocols_warn_of_a_few_references_in_other_scripts(caplog):
    texts = ["a café", "b", "γάτα"]
    assert rouge_table(texts, texts, "rouge-score")["ROUGE-1-F"].tolist() == [1, 1, 0]
    assert "1 of 3 references" in caplog.text


def test_l_is_whole_text_and_lsum_is_by_sentence():
    pair = ("dogs bark\ncats purr", "cats purr\ndogs bark")
    assert (value(*pair, "ROUGE-L-F"), value(*pair, "ROUGE-Lsum-F")) == (0.5, 1)
    assert value("a b", "a b c d", "ROUGE-L-F") == pytest.approx(2 / 3)


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_sentences_are_split_where_there_are_no_line_breaks(end):
    pair = ("Dogs bark. Cats purr." + end, "Cats purr. Dogs bark." + end)
    assert value(*pair, "ROUGE-Lsum-F") == 1
    assert value(*pair, "ROUGE-Lsum-F", protocol="rouge-score") == 0.5
    assert value("狗叫。猫跑。" + end, "猫跑。狗叫。" + end, "ROUGE-Lsum-F") == 1


@pytest.mark.parametrize(("mode", "recall"), [("best-f", 1), ("mean", 0.5), ("pooled", 1 / 3)])
def test_several_references(mode, recall):
    references = ["red fox", "big old grey wolf", " "]
    assert value("red fox", references, "ROUGE-1-R", multi_reference=mode) == pytest.approx(recall)


@pytest.mark.parametrize(
    ("mode", "precision"), [("best-f", 2 / 3), ("best-recall", 1 / 3), ("best-rouge1", 0)]
)
def test_the_three_meanings_of_the_best_reference(mode, precision):
    references = ["a b", "a b c x", "d c b a"]
    assert value("a b c d", references, "ROUGE-2-P", multi_reference=mode) == pytest.approx(precision)


def test_limits_cut_the_references_too():
    assert value("a b\nc x", "a\nb c y z", max_words=3) == 1
    assert value("ab\ncdé", "ab\r\ncdx", max_bytes=5, metric="ROUGE-1-P") == 0.5
    assert value("ab\r\ncdy", "ab\ncdx", max_bytes=4) == 1


def test_stop_words_can_be_removed():
    assert value("the fox of the wood", "a fox in a wood", "ROUGE-2-F", remove_stop_words=True) == 1


def naive_units(words, family):
    if family.isdigit():
        return Counter(tuple(words[at : at + int(family)]) for at in range(len(words) - int(family) + 1))
    gap = int(family.lstrip("SU"))
    units = Counter((word, other) for at, word in enumerate(words) for other in words[at + 1 : at + gap + 2])
    return units + Counter(words[:-1] if "U" in family else [])


@pytest.mark.parametrize("family", ["1", "2", "5", "12", "S0", "S4", "SU4"])
def test_ngrams_and_skip_bigrams_equal_a_naive_version(family):
    chance = random.Random(family)
    texts = [chance.choices("aaaabc", k=chance.randint(0, 16)) for _ in range(400)]
    units = [naive_units(words, family) for words in texts]
    expected = [
        (own & other).total() / max(other.total(), 1) for own, other in zip(units, units[200:], strict=False)
    ]
    joined = [" ".join(words) for words in texts]
    found = rouge_table(joined[:200], joined[200:], metrics=f"ROUGE-{family}-R")
    assert found.iloc[:, 0].tolist() == expected


def test_a_row_depends_on_neither_the_other_items_nor_the_other_systems(monkeypatch):
    chance = random.Random(1)

    def text():
        return " ".join(chance.choices(["a", "b", "c", "D.", "\n"], k=chance.choice([0, 3, 20, 130])))

    references = [[text() for _ in range(chance.randint(1, 3))] for _ in range(30)]
    systems = {name: [text() for _ in references] for name in ("z", "a")}
    together = rouge_table(systems, references)
    assert together.index.names == ["system", "item"]
    monkeypatch.setattr(engine, "_BLOCK_CHARACTERS", 1)
    monkeypatch.setattr(encoding, "_BYTES_KEPT", 12)
    for name, summaries in systems.items():
        np.testing.assert_array_equal(together.loc[name], rouge_table(summaries, references))


@pytest.mark.parametrize("size", [0, 1, 20_000])
def test_the_hash_table_finds_what_a_set_does(size):
    known, wanted = (
        np.random.default_rng(seed).integers(0, 30_000, n) << 32 for seed, n in ((0, size), (1, 999))
    )
    own, found = looked_up(known, wanted)
    assert known[own].tolist() == known.tolist()
    place_of = dict(zip(known.tolist(), own.tolist(), strict=True))
    assert len(place_of) == len(set(own.tolist()))
    assert found.tolist() == [place_of.get(value, -1) for value in wanted.tolist()]


def test_any_sequence_of_strings_will_do():
    table = rouge_table(pd.Series(["a b", "c"], index=[7, 3]), (np.array(["a b", "x"]), "d"))
    assert table["ROUGE-1-F"].tolist() == [1, 0]
    assert table.attrs["signature"] == "lang:en|tok:unicode|stem:porter|stop:none|refs:best-f|sent:auto"
    assert rouge_table([], []).shape == rouge_table({}, []).shape == (0, 4)


@pytest.mark.parametrize(
    ("summaries", "references", "options", "message"),
    [
        ("a", ["a"], {}, "summaries is one string"),
        (["a"], "a", {}, "references is one string"),
        (["a"], ["a", "b"], {}, "summaries has 1 entries and references has 2"),
        ({"x": ["a", "b"]}, ["a"], {}, r"summaries\['x'\] has 2 entries"),
        (["a", None], ["a", "b"], {}, r"summaries\[1\] must be a string"),
        (["a"], [float("nan")], {}, r"references\[0\] must be a string"),
        (["a"], [[]], {}, "at least one"),
        (["a"], {"a": "b"}, {}, "must be a list, not dict"),
        (["a"], ["a"], {"protocol": "rouge_score"}, "Did you mean 'rouge-score'"),
        (["a"], ["a"], {"metrics": ["rougeL"]}, "Did you mean 'ROUGE-L-F'"),
        (["a"], ["a"], {"metrics": ["BLEU"]}, "not a ROUGE metric"),
        (["a"], ["a"], {"stemm": False}, "Did you mean 'stem'"),
        (["a"], ["a"], {"max_words": 0}, "at least 1"),
        (["a"], ["a"], {"protocol": "duc", "max_bytes": 9}, "both set"),
        (["a"], ["a"], {"language": "xx", "remove_stop_words": True}, "no stop list"),
        (["a"], ["a " * 30_001], {}, "too long for ROUGE-L"),
    ],
)
def test_bad_input_gets_a_clear_message(summaries, references, options, message):
    with pytest.raises(InputError, match=message):
        rouge_table(summaries, references, **options)
