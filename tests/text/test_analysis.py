import unicodedata
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import keybench as kb
from keybench.data.model import Document
from keybench.text.languages import check_script
from keybench.text.sentences import split_sentences
from keybench.text.tags import Tag
from keybench.text.tokens import tokenize
from keybench.text.viterbi import best_tags
from tests.helpers import corpus_of


def phrases(text, language="en", **options):
    return [
        phrase.text for phrase in kb.extract([text], "first_phrases", 50, language=language, **options)[0]
    ]


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        (
            "A low-power radio's 3.5 W, C++ and U.S. law.",
            "en",
            "A low-power radio 's 3.5 W , C++ and U.S. law .",
        ),
        ("O'Brien didn’t pay 1,000.Then he left", "en", "O'Brien didn’t pay 1,000 . Then he left"),
        ("L'eau d’aujourd'hui", "fr", "L' eau d’ aujourd'hui"),
        ("हिन्दी भाषा", "hi", "हिन्दी भाषा"),
    ],
)
def test_tokens(text, language, words):
    assert tokenize(text, language).words == words.split()


@given(st.lists(st.text(max_size=40), max_size=4), st.sampled_from(["en", "fr", "zh"]))
def test_offsets_point_at_the_words_and_sentences_are_never_empty(texts, language):
    corpus = corpus_of(texts, language=language)
    found = [
        texts[item][start:end] for item, start, end in zip(corpus.item, corpus.start, corpus.end, strict=True)
    ]
    assert found == [corpus.vocabulary.words[word] for word in corpus.word]
    assert (np.diff(corpus.sentence_bounds) > 0).all()
    assert set(corpus.item_bounds) <= set(corpus.sentence_bounds)
    assert len(corpus.tag) == len(corpus.word)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee came. She left.", ["Dr. Lee came.", "She left."]),
        (
            "Tides\nThe moon pulls the sea twice a day. It rises.",
            ["Tides", "The moon pulls the sea twice a day.", "It rises."],
        ),
        (
            "The ferry sailed from\nOslo to the islands in\nMay. It was full.",
            ["The ferry sailed from\nOslo to the islands in\nMay.", "It was full."],
        ),
        (
            "1. Costs\n\nIt is approx. 3 m, by Eq. 2 below.",
            ["1. Costs", "It is approx. 3 m, by Eq. 2 below."],
        ),
        ("No stop here\n\nand none there", ["No stop here", "and none there"]),
    ],
)
def test_hard_wrapping_does_not_end_a_sentence_but_a_heading_does(text, sentences):
    assert split_sentences(text, "en") == sentences


def test_no_candidate_joins_the_title_to_the_text():
    assert phrases(Document("d", ("Solar panels are cheap.",), title="Roof tiles")) == [
        "Roof tiles",
        "Solar panels",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_equals_brute_force(seed):
    random, tags, sizes = np.random.default_rng(seed), 6, [3, 1, 5, 2]
    bounds = np.cumsum([0, *sizes])
    options = np.array([random.choice(tags, 3, replace=False) for _ in range(bounds[-1])])
    emission = random.normal(size=options.shape).astype(np.float32)
    transition = random.normal(size=(tags,) * 3).astype(np.float32)

    def worth(choices, start):
        path = [0, 1, *(options[start + i, choice] for i, choice in enumerate(choices)), 2]
        emitted = sum(emission[start + i, choice] for i, choice in enumerate(choices))
        return emitted + sum(transition[tuple(path[i : i + 3])] for i in range(len(path) - 2))

    best = [
        max(product(range(3), repeat=end - start), key=lambda c: worth(c, start))
        for start, end in pairwise(bounds)
    ]
    expected = [options[token, choice] for token, choice in enumerate(c for choices in best for c in choices)]
    assert best_tags(options, emission, transition, bounds, (0, 1, 2)).tolist() == expected


def test_context_decides_between_noun_and_verb():
    corpus = corpus_of(["We book a room.", "The book is red."])
    assert [Tag(corpus.tag[token]) for token in (1, 6)] == [Tag.VERB, Tag.NOUN]


def test_tags_wait_until_a_method_asks():
    corpus = corpus_of(["Cats purr. Dogs bark."], "summaries")
    kb.summarize(corpus, "lexrank")
    assert corpus.known_tags is None


def test_taking_items_equals_analyzing_them_alone():
    texts = [Document("a", ("Cats purr. Dogs bark.",), title="Pets"), "", ["One source.", "Another one."]]
    taken, alone = corpus_of(texts).take(np.array([2, 1, 0])), corpus_of(texts[::-1])
    for name in ("start", "fingerprint", "tag", "sentence_bounds", "part_bounds", "item_bounds"):
        assert getattr(taken, name).tolist() == getattr(alone, name).tolist()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "de",
            "Die erneuerbaren Energien ersetzen alte Kraftwerke.",
            ["erneuerbaren Energien", "alte Kraftwerke"],
        ),
        ("nl", "De oude molen staat bij de brede rivier.", ["oude molen", "brede rivier"]),
        ("fr", "L'énergie solaire et la marée noire.", ["énergie solaire", "marée noire"]),
        ("zh", "我们用神经网络和 BP 算法。", ["神经网络", "BP 算法"]),
        ("ja", "自然言語処理は機械学習を使う。", ["自然言語処理", "機械学習"]),
    ],
)
def test_phrases_keep_the_texts_own_spelling_and_spacing(language, text, expected):
    if language == "ja":
        pytest.importorskip("fugashi", reason="needs the extra `japanese`")
    assert phrases(text, language) == expected


def test_a_repeated_chinese_term_is_found_inside_longer_runs():
    assert "控制系统" in phrases("汽车发动机控制系统故障很多。飞机液压控制系统结构复杂。", "zh")


def test_decomposed_accents_are_the_same_word():
    text = "La marée et la " + unicodedata.normalize("NFD", "marée")
    assert len(kb.extract([text], "tfidf", language="fr")[0][0].spans) == 2


@pytest.mark.parametrize("analyzer", ["default", "fast", "spacy"])
def test_every_english_analyzer_keeps_hyphenated_words_whole(analyzer):
    if analyzer == "spacy":
        pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    assert "low-power radio" in phrases("A low-power radio is cheap.", analyzer=analyzer)


def test_a_language_without_a_tagger_says_so(caplog):
    assert phrases("Zmiana klimatu i energia słoneczna.", "pl") == ["Zmiana klimatu", "energia słoneczna"]
    assert "no tagger for the language 'pl'" in caplog.text


def test_a_language_without_any_resources_never_gets_english_rules():
    with pytest.raises(kb.InputError, match="no stemmer and no stop list"):
        phrases("Mae'r gath yn cysgu.", "cy")


@pytest.mark.parametrize(
    ("text", "language", "hint"),
    [
        ("今天天气很好，我们去公园散步。", "en", "--language zh"),
        ("Кошка спит на диване.", "de", "Cyrillic"),
        ("The cat sleeps on the sofa.", "zh", "--language en"),
        ("これはとてもよいてんきですね。", "zh", "--language ja"),
    ],
)
def test_text_in_another_script_is_refused(text, language, hint):
    with pytest.raises(kb.InputError, match=hint):
        phrases(text, language)


@pytest.mark.parametrize(
    ("language", "text"),
    [("kk", "Қазақстан үлкен мемлекет."), ("mk", "Мачката спие дома."), ("ps", "پیشو په کور کې ویده ده")],
)
def test_a_language_whose_script_is_not_listed_is_believed(language, text):
    check_script(text, language, "The text")
    with pytest.raises(kb.InputError, match="script"):
        check_script(text, "pl", "The text")


@pytest.mark.parametrize("analyzer", ["default", "fast"])
@pytest.mark.parametrize("name", ["John A. Smith", "J. K. Rowling", "George H. W. Bush", "E. coli"])
def test_initials_hold_a_name_together(name, analyzer):
    assert phrases(f"It is about {name}.", analyzer=analyzer, candidates={"max_words": 4}) == [name]
    assert name in [phrase.text for phrase in kb.extract([f"It is about {name}."], analyzer=analyzer)[0]]


def test_a_letter_that_ends_a_sentence_is_no_initial():
    assert phrases("It is Vitamin C. Patients have it.") == ["Vitamin C", "Patients"]


def test_a_names_possessive_joins_a_phrase_that_recurs_in_its_own_document():
    once, twice = "It is Alzheimer's disease.", "Alzheimer's disease is Alzheimer’s disease."
    found = kb.extract([once, once, twice], "first_phrases")
    assert [[phrase.text for phrase in each] for each in found[1:]] == [
        ["Alzheimer", "disease"],
        ["Alzheimer's disease"],
    ]


def test_quoted_foreign_words_are_no_reason_to_refuse():
    assert "TensorFlow" in phrases("用 TensorFlow 和 Kubernetes cluster 训练", "zh")
    assert "meanings" in phrases("The Greek word λόγος has many meanings.")


def test_a_very_long_token_is_tagged_by_its_ending():
    assert phrases("The " + "x" * 100_000 + "tion is here.") == ["x" * 100_000 + "tion"]


def test_a_document_beyond_the_limit_is_refused():
    with pytest.raises(kb.InputError, match="limit for one document is 5,000,000"):
        phrases("word " * 1_000_001)


@pytest.mark.parametrize(
    ("language", "text"), [("en", "Rain \ud83d and wind."), ("zh", "大雨\ud83d和台风。")]
)
def test_half_an_emoji_is_punctuation(language, text):
    assert len(phrases(text, language)) == 2


def test_a_word_divided_at_a_lines_end_stays_one_word():
    [[phrase]] = kb.extract(["A low-\npower radio is a low-power radio."], "tfidf")
    assert (phrase.text, len(phrase.spans)) == ("low-power radio", 2)


def test_another_language_is_not_taken_for_english_in_silence():
    text = "Le gouvernement a annoncé que la centrale de la ville sera fermée pour des travaux, "
    text += "et que les habitants seront informés dans les mois qui viennent."
    with pytest.raises(kb.InputError, match="--language fr"):
        kb.analyze([text])
    assert kb.extract([text], language="en")[0]
    assert kb.analyze(["Solar panel, wind turbine, tidal lagoon, heat pump, smart meter. " * 3])


def test_only_a_real_spacy_model_is_imported(tmp_path, monkeypatch):
    pytest.importorskip("spacy", reason="needs the extra `spacy`")
    (tmp_path / "not_a_model.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("not_a_model", "rouge_score"):
        with pytest.raises(kb.InputError, match="is not installed"):
            phrases("Rain.", analyzer=name)
