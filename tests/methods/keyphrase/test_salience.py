import json

import numpy as np
import pytest

import keybench as kb
from keybench.methods.base import Keyphrase
from keybench.methods.keyphrase.salience import WEIGHTS_FILE, Salience, evidence
from keybench.methods.keyphrase.shared.readable import readable_phrases
from keybench.methods.state import State
from tests.helpers import corpus_of, training_of

TEXT = "Tidal turbines are cheap. The cost of tidal turbines is in 5 reports from the North Sea."
OTHERS = ["The cost is high.", "The cost of wind is low.", "Tidal turbines rust."]


def candidates_of(texts, language="en"):
    return Salience().candidates.select(corpus_of(texts, language=language))


def evidence_of(text, state=None):
    candidates = candidates_of([text])
    found = evidence(candidates, state or State())
    return {name: dict(zip(candidates.texts, values.tolist(), strict=True)) for name, values in found.items()}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "It is the new rule of law.", "new rule|new rule of law|rule|rule of law|law"),
        ("en", "It is type 2 diabetes in May.", "type 2|type 2 diabetes|diabetes"),
        (
            "es",
            "Es la calidad del agua potable.",
            "calidad|calidad del agua|calidad del agua potable|agua|agua potable",
        ),
        ("sv", "Det är nya stora elbilar i Södra Sverige.", "nya|stora|elbilar|Södra|Södra Sverige|Sverige"),
    ],
)
def test_terms_are_the_parts_of_noun_phrases_that_have_a_head(language, text, expected):
    assert candidates_of([text], language).texts == expected.split("|")


def test_evidence_by_hand():
    found = evidence_of(TEXT)
    assert found["count"]["Tidal turbines"] == pytest.approx(np.log(2))
    assert found["position"]["cost"] == pytest.approx(np.log(7 + 5))
    assert found["words in the first sentence"]["cost of tidal turbines"] == pytest.approx(2 / 3)
    assert found["after a preposition"]["Tidal turbines"] == 0.5
    for name, phrases in {
        "after a number": {"reports"},
        "before a linking word": {"cost"},
        "splits a name": {"North", "Sea"},
        "linked": {"cost of tidal turbines"},
    }.items():
        assert {phrase for phrase, value in found[name].items() if value} == phrases


def test_a_text_is_not_evidence_for_itself():
    without, with_it = (
        evidence_of(TEXT, Salience().fit(training_of(each))) for each in (OTHERS, [*OTHERS, TEXT])
    )
    assert with_it == without
    assert without["common phrase"]["cost"] == pytest.approx(np.log1p(100 * 2 / 23) ** 2 * 3 / 23)


def test_the_score_is_the_sum_that_the_weights_state():
    weights = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    found = evidence_of(TEXT, Salience().fit(training_of(OTHERS)))
    assert list(weights) == list(found)
    for phrase in kb.extract([TEXT, *OTHERS], distinct=False)[0]:
        assert phrase.score == pytest.approx(
            sum(weights[name][0] * found[name][phrase.text] for name in found)
        )


def test_it_is_the_default_and_only_the_default_is_distinct_unasked():
    def texts(*arguments, **options):
        return [each.text for each in kb.extract([TEXT], *arguments, **options)[0]]

    assert texts()[0] == "Tidal turbines"
    assert texts() == texts("salience") == texts("salience", distinct=True)
    assert "turbines" in set(texts(distinct=False)) - set(texts())
    assert "turbines" in set(texts("yake")) - set(texts("yake", distinct=True))


def readable(text, ranked, language="en", top=10):
    def phrase(words):
        starts = [at for at in range(len(text)) if text.lower().startswith(words.lower(), at)]
        return Keyphrase(words, 0.0, tuple((at, at + len(words)) for at in starts))

    return "|".join(
        each.text for each in readable_phrases(map(phrase, ranked.split("|")), text, language, top)
    )


@pytest.mark.parametrize(
    ("text", "ranked", "expected"),
    [
        (
            "",
            "GNU GENERAL PUBLIC LICENSE|General Public License|licenses|public domain",
            "GNU GENERAL PUBLIC LICENSE|public domain",
        ),
        ("", "database|data bases|data-base|base rate", "database|base rate"),
        ("", "rate of growth|growth rates", "rate of growth"),
        ("", "cargo|car", "cargo|car"),
        ("", "support vector machines|SVMs|SVD", "support vector machines|SVD"),
        ("", "FDA|Food and Drug Administration", "FDA"),
        ("deoxyribonucleic acid (DNA)", "deoxyribonucleic acid|DNA", "deoxyribonucleic acid"),
        ("the European Union (EU) and the UN", "European Union|EU|UN", "European Union|UN"),
        ("dark rye bread, rye bread", "rye bread|dark rye bread", "rye bread|dark rye bread"),
        ("an oil spill, the oil spill", "oil spill|spill|oil", "oil spill"),
        ("an oil spill, crude oil", "oil spill|crude oil|oil", "oil spill|crude oil"),
        ("an oil spill, some oil", "oil spill|spill|oil", "oil spill|oil"),
        ("an oil spill, some oil, a spill", "oil spill|oil|spill", "oil spill|oil"),
        ("Oil Spill: the oil spill, some oil, more oil", "Oil Spill|oil", "Oil Spill|oil"),
        ("Ada Byron, Byron, Byron, Byron", "Ada Byron|Byron", "Ada Byron"),
        (
            "GNU GENERAL PUBLIC LICENSE, the General Public License, this License, a license",
            "GNU GENERAL PUBLIC LICENSE|GENERAL PUBLIC LICENSE|LICENSE",
            "GNU GENERAL PUBLIC LICENSE",
        ),
        ("oil, olive, olive oil, olive oil", "olive|wind|oil|olive oil", "olive oil|wind"),
        ("sea level and sea level", "level|wind|sea level", "sea level|wind"),
        ("data, data, data mining, data mining", "data|data mining", "data|data mining"),
    ],
)
def test_a_readable_list_says_each_thing_once(text, ranked, expected):
    assert readable(text, ranked) == expected


def test_a_romance_name_takes_the_place_of_its_piece():
    text = "El Ministerio de Agricultura y la ola de calor"
    ranked = "Agricultura|calor|ola de calor|Ministerio de Agricultura"
    assert readable(text, ranked, "es", top=2) == "Ministerio de Agricultura|calor"


def test_pieces_need_no_spaces_and_freed_places_are_filled():
    assert readable("", "神经网络|网络|算法|数据", "zh", top=2) == "神经网络|算法"


def test_a_chinese_word_keeps_its_place_before_a_longer_span():
    assert readable("算法性能，算法性能", "算法|算法性能", "zh") == "算法|算法性能"


@pytest.mark.parametrize("analyzed", [False, True])
def test_a_name_is_judged_by_its_own_text(analyzed):
    body = "The Harbor Trust owns the pier. The Trust is old. We like the Trust. The Harbor Trust is rich."
    texts = [
        {"title": "A pier", "text": each} for each in (body, body.replace("Harbor Trust", "harbor trust"))
    ]
    found = kb.extract(kb.analyze(texts) if analyzed else texts)
    assert [sum("trust" in each.text.lower() for each in phrases) for phrases in found] == [1, 2]
