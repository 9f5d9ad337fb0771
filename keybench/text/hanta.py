"""Tags from HanTa's models (Wartena, 2019) for English, German and Dutch.

HanTa rates each distinct word once, and all sentences are then decoded together.
"""

from functools import cache, lru_cache
from importlib.resources import files
from operator import itemgetter
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from keybench.text.corpus import Corpus, Tags
from keybench.text.endings import Endings
from keybench.text.tags import Tag, by_prefix
from keybench.text.viterbi import best_tags

_CLAWS = {
    Tag.NOUN: "NN UNC ZZ0",
    Tag.PROPER_NOUN: "NP0",
    Tag.ADJECTIVE: "AJ ORD",
    Tag.VERB: "VV",
    Tag.PARTICIPLE: "VVN",
    Tag.GERUND: "VVG",
    Tag.AUXILIARY: "VB VD VH VM",
    Tag.ADVERB: "AV XX0",
    Tag.NUMBER: "CRD",
    Tag.ADPOSITION: "PR TO0 IN",
    Tag.DETERMINER: "AT0 DT DPS",
    Tag.PRONOUN: "PN EX0",
    Tag.CONJUNCTION: "CJ",
    Tag.POSSESSIVE: "POS",
}
_STTS = {
    Tag.NOUN: "NN FM",
    Tag.PROPER_NOUN: "NE",
    Tag.ADJECTIVE: "ADJ(A)",
    Tag.VERB: "VV",
    Tag.PARTICIPLE: "VV(PP)",
    Tag.AUXILIARY: "VA VM",
    Tag.ADVERB: "ADV ADJ(D) PROAV",
    Tag.NUMBER: "CARD",
    Tag.ADPOSITION: "AP",
    Tag.DETERMINER: "ART PDAT PIAT PPOSAT",
    Tag.PRONOUN: "PP PR PDS PIS PW",
    Tag.CONJUNCTION: "KO",
}
_CGN = {
    Tag.NOUN: "N( SPEC(vreemd SPEC(afk",
    Tag.PROPER_NOUN: "N(eigen",
    Tag.ADJECTIVE: "ADJ WW(vd,prenom WW(od,prenom",
    Tag.VERB: "WW",
    Tag.PARTICIPLE: "WW(vd",
    Tag.ADVERB: "BW ADJ(vrij",
    Tag.NUMBER: "TW",
    Tag.ADPOSITION: "VZ",
    Tag.DETERMINER: "LID",
    Tag.PRONOUN: "VNW",
    Tag.CONJUNCTION: "VG",
}
MODELS = {"en": ("en", _CLAWS), "de": ("ger", _STTS), "nl": ("dutch", _CGN)}

_OPTIONS = 4  # tags considered for each word
_LONGEST_WORD = 30  # HanTa's time is quadratic in a word's length, and the ending decides the tag
_LONGEST_SENTENCE = 200
_IMPOSSIBLE = -1e4
_pack = Struct(f"{2 * _OPTIONS}f").pack


class _Model:
    def __init__(self, language: str) -> None:
        from HanTa import HanoverTagger as hanta

        name, prefixes = MODELS[language]
        # By full path: given a bare name, HanTa would unpickle a file of that name in the working folder.
        self._tagger = hanta.HanoverTagger(str(files("HanTa") / f"morphmodel_{name}.pgz"))
        self._language = language
        trigrams = self._tagger.LP_trans_word
        tags = sorted({hanta.EMPTY, hanta.START, hanta.END, *self._tagger.LP_wtag})
        index = {tag: number for number, tag in enumerate(tags)}
        self.edge = index[hanta.EMPTY], index[hanta.START], index[hanta.END]
        self.transition = np.full((len(tags),) * 3, _IMPOSSIBLE, np.float32)
        for (older, newer), following in trigrams.items():
            if older in index and newer in index:
                self.transition[index[older], index[newer]] = [
                    following.get(tag, _IMPOSSIBLE) for tag in tags
                ]
        np.maximum(self.transition, _IMPOSSIBLE, out=self.transition)
        names = [self._tagger.int2tag.get(tag, "") for tag in tags]
        self.coarse = np.array(list(map(by_prefix(prefixes), names)), np.uint8)
        self._index = index
        self._endings = Endings(self._tagger, (hanta.EMPTY, hanta.START)) if language == "en" else None
        self._prior = [self._tagger.LP_wtag.get(tag, 0.0) for tag in tags]
        self._case = np.array(
            [
                [self._tagger.LP_case_t[tag][upper] if tag in self._tagger.LP_wtag else 0 for tag in tags]
                for upper in (False, True)
            ]
            + [[0] * len(tags)],
            np.float32,
        ).clip(_IMPOSSIBLE)
        self._noun = int(np.flatnonzero(self.coarse == Tag.NOUN)[0])
        self.rate_word = lru_cache(maxsize=300_000)(self._rate_word)

    def _rate_word(self, folded: str) -> bytes:
        """The word's likeliest tags, and then ln P(word | tag) for each, as 32-bit floats."""
        rated = self._readings(self._stand_in(folded.strip() or "-"))[:_OPTIONS] or [(self._noun, 0.0)]
        rated += [(rated[0][0], _IMPOSSIBLE)] * (_OPTIONS - len(rated))
        return _pack(*[tag for tag, _ in rated], *[joint - self._prior[tag] for tag, joint in rated])

    def _readings(self, word: str) -> list[tuple[int, float]]:
        """Tags with ln P(word, tag), best first."""
        if word in self._tagger.cache:
            rated = sorted(self._tagger.cache[word], key=itemgetter(1), reverse=True)
        elif self._endings:
            rated = self._endings.rate(word)
        else:
            named = self._tagger.tag_word(word, casesensitive=False)
            rated = [(self._tagger.tag2int[name], joint) for name, joint in named]
        return [(self._index[tag], joint) for tag, joint in rated if tag in self._index]

    def _stand_in(self, word: str) -> str:
        """A form that the model knows, or can rate quickly, with the same tags."""
        if (word[0].isdigit() and not word[-1].isalpha()) or word == "<digit>":
            return "10"
        if self._language == "en" and word.endswith("n't"):
            return "would"
        return '"' if word in "“”„«»" else word[-_LONGEST_WORD:]

    def rate(self, corpus: Corpus) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each token's possible tags and their log probabilities, both (tokens, options)."""
        vocabulary = corpus.vocabulary
        packed = b"".join(map(self.rate_word, vocabulary.folded))
        rated = np.frombuffer(packed, np.float32).reshape(-1, 2 * _OPTIONS)
        word = corpus.word[
            np.arange(len(corpus.word)) - corpus.is_designator
        ]  # the 2 of "type 2" counts no things
        options = rated[:, :_OPTIONS].astype(np.int64)[word]
        # A capital says nothing at the start of a sentence.
        case = np.where(corpus.starts_sentence, 2, vocabulary.is_capitalized[word])
        return options, rated[word, _OPTIONS:] + self._case[case[:, None], options]


model = cache(_Model)


def tag(corpus: Corpus) -> Tags:
    tagger = model(corpus.language)
    place_in_sentence = np.arange(len(corpus.word)) - corpus.sentence_bounds[corpus.sentence]
    bounds = np.append(np.flatnonzero(place_in_sentence % _LONGEST_SENTENCE == 0), len(corpus.word))
    return tagger.coarse[best_tags(*tagger.rate(corpus), tagger.transition, bounds, tagger.edge)]
