"""Sentence similarity by WordNet: Lesk's senses, path similarity, and a one-to-one matching of words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybench.arrays import Floats, Ints
from keybench.errors import InputError
from keybench.text.corpus import Corpus
from keybench.text.languages import snowball
from keybench.text.tags import Tag
from keybench.text.word_lists import stop_words
from keybench.text.wordnet import wordnet

_PART_OF_SPEECH = {
    Tag.NOUN: "n",
    Tag.PROPER_NOUN: "n",
    Tag.ADJECTIVE: "a",
    Tag.VERB: "v",
    Tag.PARTICIPLE: "v",
    Tag.GERUND: "v",
    Tag.ADVERB: "r",
}
_NO_PATH = 255
_SIMILARITY_OF_DISTANCE = np.append(1 / (1 + np.arange(_NO_PATH)), 0)


class Sense(NamedTuple):
    name: str  # WordNet's, or the stem of a word that it doesn't have
    gloss: frozenset[str]  # stems
    ancestors: tuple[tuple[str, int], ...]  # itself included, each with its distance


@lru_cache(maxsize=1 << 16)
def _senses(word: str, part_of_speech: str) -> list[Sense]:
    """The most frequent first."""
    stem_words, stops = snowball("en"), stop_words("en")
    assert stem_words is not None
    senses = []
    with wordnet() as reader:
        for synset in reader.synsets(word, part_of_speech):
            gloss = re.findall(r"[a-z]+", " ".join([synset.definition(), *synset.examples()]).lower())
            distances = {
                above.name(): far
                for above, far in sorted(synset.hypernym_distances(), key=lambda pair: -pair[1])
            }
            if part_of_speech == "v":  # verbs have no common root, so they get one, as in NLTK
                distances["verb root"] = max(distances.values()) + 1
            stems = frozenset(stem_words([word for word in gloss if word not in stops]))
            senses.append(Sense(synset.name(), stems, tuple(distances.items())))
    return senses


def lesk(corpus: Corpus, sentence: int) -> list[tuple[int, Sense]]:
    """Each content word's stem, and the sense whose gloss shares most stems with the rest of the sentence."""
    vocabulary, span = corpus.vocabulary, np.arange(*corpus.sentence_bounds[sentence : sentence + 2])
    tokens = span[corpus.is_word[span] & ~corpus.is_stop[span]]
    stems = corpus.stem[tokens].tolist()
    context, chosen = {vocabulary.stems[stem] for stem in stems}, []
    for stem, word, tag in zip(stems, corpus.word[tokens].tolist(), corpus.tag[tokens].tolist(), strict=True):
        own = vocabulary.stems[stem]
        senses = _senses(vocabulary.folded[word], _PART_OF_SPEECH[tag]) if tag in _PART_OF_SPEECH else []
        overlaps = [len(sense.gloss & context) - (own in sense.gloss) for sense in senses]
        chosen.append(
            (stem, senses[overlaps.index(max(overlaps))] if senses else Sense(own, frozenset(), ()))
        )
    return chosen


def path_distances(words: Sequence[tuple[int, Sense]]) -> NDArray[np.uint8]:
    """(words, words): the fewest links between senses through a common ancestor; 0 for words with one stem."""
    below: dict[str | int, list[tuple[int, int]]] = defaultdict(list)
    for number, (stem, sense) in enumerate(words):
        below[stem].append((number, 0))
        for ancestor, distance in sense.ancestors:
            below[ancestor].append((number, distance))
    distances = np.full((len(words), len(words)), _NO_PATH, np.uint8)
    for descendants in below.values():
        if len(descendants) > 1:
            numbers, depths = np.array(descendants).T
            block, depths = np.ix_(numbers, numbers), depths.astype(np.uint8)
            distances[block] = np.minimum(distances[block], depths[:, None] + depths)
    np.fill_diagonal(distances, 0)
    return distances


def sense_similarities(corpus: Corpus, sentences: Ints) -> Floats:
    """2 Σ 1 / (1 + distance) over the best one-to-one matching of two sentences' words, over n + m words."""
    from scipy.optimize import linear_sum_assignment

    if corpus.language != "en":
        raise InputError(
            f"similarity=wordnet knows only English, and the language is {corpus.language!r}. Use cosine or tfidf."
        )
    numbers: dict[tuple[int, Sense], int] = {}
    words = [
        np.array([numbers.setdefault(word, len(numbers)) for word in lesk(corpus, sentence)], np.int64)
        for sentence in sentences.tolist()
    ]
    distances, result = path_distances(list(numbers)), np.eye(len(words))
    for one, own in enumerate(words):
        to_all = _SIMILARITY_OF_DISTANCE[distances[own]]
        for other in range(one):
            table = to_all[:, words[other]]
            matched = table[linear_sum_assignment(table, maximize=True)].sum()
            result[one, other] = result[other, one] = 2 * matched / max(sum(table.shape), 1)
    return result
