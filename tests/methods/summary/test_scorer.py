"""The sentence scorer's features, weights and similarities."""

import math

import numpy as np
import pytest

from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.registry import create_method
from keybench.methods.state import State
from keybench.methods.summary.shared.features import FEATURES, sentence_features
from keybench.methods.summary.shared.pool import pools
from keybench.methods.summary.shared.senses import _senses, lesk, path_distances
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.summary.shared.similarity import similarities
from keybench.text.wordnet import wordnet
from tests.helpers import corpus_of, predict, training_of

TEXT = "Floods hit New York in 2012. The floods ended."
each_decoder = pytest.mark.parametrize("name", ["stack_decoder", "clique"])


def sentences_of(text, language="en"):
    return Sentences.of(corpus_of([text], "summaries", language))


def similarity(text, kind, language="en"):
    [pool] = pools(sentences_of(text, language), np.zeros(2), Budget(100, "words"))
    return similarities(pool, kind)[0, 1]


def test_the_seven_features():
    weight = 1 + math.log(2)  # of "flood" by its count, and of every other word by its rarity
    found = sentence_features(sentences_of(TEXT), FEATURES, "none", top_words=2)
    assert {name: values.tolist() for name, values in found.items()} == {
        "tfidf": pytest.approx([5 * weight, 2 * weight]),
        "length": [6, 3],
        "entities": [1, 0],
        "top_words": [2, 1],
        "position": [1, 0.5],
        "numbers": [1, 0],
        "capitals": [2, 0],
    }


def test_normalisations():
    by_length = sentence_features(sentences_of(TEXT), ["capitals", "length"], "length", 2)
    assert (by_length["capitals"].tolist(), by_length["length"].tolist()) == ([1 / 3, 0], [6, 3])
    squashed = sentence_features(
        sentences_of("Owls hoot loudly. Bread rises."), ["length", "numbers"], "sigmoid", 2
    )
    assert squashed["length"] == pytest.approx([1 / (1 + math.exp(-1)), 1 / (1 + math.e)])
    assert squashed["numbers"].tolist() == [0.5, 0.5]


@each_decoder
def test_given_weights_decide_and_need_no_gold_or_tags(name):
    method = create_method("summaries", name, {"weights": {"numbers": 1}})
    assert (method.learns, method.uses_tags) == ("nothing", False)
    assert (
        predict(method, ["Owls hoot. Some 40 fled."], budget=Budget(1, "sentences"))[0].text
        == "Some 40 fled."
    )


def test_bad_weights_are_refused():
    with pytest.raises(InputError, match="Did you mean 'position'"):
        create_method("summaries", "clique", {"weights": {"positon": 1}})
    with pytest.raises(InputError, match="all 0"):
        create_method("summaries", "clique", {"weights": {"position": 0}})


@each_decoder
def test_training_finds_the_feature_that_the_references_follow(name):
    text = "Owls hoot loudly. Rivers flood farms. Exactly 40 fled."
    documents = [Document(str(number), (text,), summaries=("Exactly 40 fled.",)) for number in range(10)]
    method, budget = create_method("summaries", name), Budget(1, "sentences")
    state, new = (
        method.fit(training_of(documents, "summaries")),
        ["Bread rises fast. Snow melts soon. Nearly 12 died."],
    )
    assert predict(method, new, State(), budget=budget)[0].text == "Bread rises fast."
    assert predict(method, new, state, budget=budget)[0].text == "Nearly 12 died."


def test_the_clique_method_reports_the_size_of_its_graph():
    document = Document("d", ("Owls hoot. Owls hoot loudly. Bread rises.",), summaries=("Owls hoot.",))
    tables = create_method("summaries", "clique").fit(training_of([document], "summaries"))["report"][
        "tables"
    ]
    assert tables["The graph of a training item, on average"][1] == {
        "shortlist": 60,
        "sentences": 3,
        "edges": 2,
    }


@each_decoder
def test_similar_sentences_never_stand_together(name):
    text = "Storms flood coastal towns. Storms flood coastal farms. Bakers sell bread."
    loose, strict = (create_method("summaries", name, {"threshold": threshold}) for threshold in (0.8, 0.75))
    assert [len(predict(method, [text])[0].text.splitlines()) for method in (loose, strict)] == [3, 2]


def test_cosine_and_tfidf_similarity():
    assert similarity("Cats purr. Cats sleep.", "cosine") == pytest.approx(1 / 2)
    assert similarity("Cats purr. Cats sleep.", "tfidf") == pytest.approx(1 / (1 + (1 + math.log(2)) ** 2))


def test_wordnet_matches_synonyms_one_to_one(shared):
    assert similarity("The car stopped. The automobile stopped.", "wordnet") == 1
    assert similarity("The car. The car and the car.", "wordnet") == pytest.approx(2 / 3)
    assert similarity("It is so. The car.", "wordnet") == 0


def test_lesk_picks_the_sense_that_the_sentence_suggests(shared):
    corpus = corpus_of(["The bank took deposits of money. The bank of the river."], "summaries")
    assert [lesk(corpus, n)[0][1].name for n in (0, 1)] == [
        "depository_financial_institution.n.01",
        "bank.n.01",
    ]


@pytest.mark.parametrize(("words", "kind"), [("dog cat idea Paris bank", "n"), ("run eat think", "v")])
def test_path_similarity_agrees_with_nltk(shared, words, kind):
    senses = [sense for word in words.split() for sense in _senses(word.lower(), kind)[:3]]
    with wordnet() as reader:
        synsets = [reader.synset(sense.name) for sense in senses]
        expected = np.array([[one.path_similarity(other) for other in synsets] for one in synsets])
    assert 1 / (1.0 + path_distances(list(enumerate(senses)))) == pytest.approx(expected)


def test_wordnet_refuses_other_languages():
    with pytest.raises(InputError, match="only English"):
        similarity("今天下雨。明天天晴。", "wordnet", "zh")
