"""From items to a Corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from keybench.arrays import Flags, Ints, bounds_of_sizes
from keybench.data.model import PART_SEPARATOR, Item
from keybench.errors import InputError
from keybench.text import hanta, lexicon, romance, russian, spacy_model, verbs
from keybench.text.corpus import Corpus, Tags
from keybench.text.hyphens import join_divided_words
from keybench.text.languages import UNSPACED, language_code, require_resources
from keybench.text.markup import HIDDEN, hide_markup
from keybench.text.repairs import repaired
from keybench.text.segmenters import SEGMENTERS
from keybench.text.sentences import sentence_starts
from keybench.text.tags import Tag
from keybench.text.tokens import tokenize
from keybench.text.vocabulary import Vocabulary, number_strings
from keybench.text.word_lists import stop_words

_NOTHING = np.zeros(0, np.int64)
_TAGGERS = (
    dict.fromkeys(hanta.MODELS, hanta.tag)
    | dict.fromkeys(romance.GRAMMARS, romance.tag)
    | {"ru": russian.tag}
)


@dataclass(frozen=True)
class Analyzer:
    """All analyzers share tokens, sentences and stems. They differ in where the tags come from."""

    name: Literal["default", "fast", "spacy"] = "default"
    model: str | None = None  # a spaCy model's name or folder
    language: str = "en"

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))
        if self.name != "spacy":
            require_resources(self.language)
            if self.model is not None:
                raise InputError("analyzer.model names a spaCy model, and so needs analyzer=spacy.")

    @property
    def has_tagger(self) -> bool:
        """Without one, nearly every word that is not a stop word counts as a noun."""
        return self.name == "spacy" or self.language in _TAGGERS or self.language in SEGMENTERS

    @property
    def note(self) -> str | None:
        """What users should know about phrases found with this analyzer."""
        if self.has_tagger:
            return None
        cuts = (
            "stop words and punctuation"
            if stop_words(self.language)
            else "punctuation alone (it has no stop list)"
        )
        return (
            f"There is no tagger for the language {self.language!r}, so candidates are short runs of the "
            f"words between {cuts}. analyzer=spacy uses a spaCy model instead."
        )

    @property
    def spacy_name(self) -> str:
        genre = "web" if self.language in ("en", "zh") else "news"
        return self.model or f"{self.language}_core_{genre}_sm"

    def require_installed(self) -> None:
        if self.name == "spacy":
            spacy_model.load(self.spacy_name, self.language)
        tokenize(".", self.language)

    def _wording(self, item: Item) -> str:
        """The item's text with its markup hidden and its divided words joined. Every offset stays as it is."""
        parts = [hide_markup(item.text[part.start : part.end]) for part in item.parts]
        text = PART_SEPARATOR.join(parts)
        has_lines = text.count("\n") > PART_SEPARATOR.count("\n") * (len(parts) - 1)
        return (
            join_divided_words(text, self.language) if has_lines and self.language not in UNSPACED else text
        )

    def analyze(self, items: Sequence[Item]) -> Corpus:
        """Tokens and sentences. Tags follow when they are first asked for."""
        wordings = list(map(self._wording, items))
        # Half an emoji becomes "?".
        texts = [text.replace(HIDDEN, " ").encode(errors="replace").decode() for text in wordings]
        tokenized = [tokenize(text, self.language) for text in texts]
        words, word = number_strings(chain.from_iterable(tokens.words for tokens in tokenized))
        # Offsets into all the texts, laid end to end, place sentences and parts with one search each.
        shifts = bounds_of_sizes([len(item.text) + 1 for item in items])[:-1]
        start = np.concatenate([_NOTHING, *(tokens.start for tokens in tokenized)])
        shifted = start + np.repeat(shifts, [len(tokens.words) for tokens in tokenized])
        part_starts, sentences = [], []
        for item, text, shift in zip(items, texts, shifts.tolist(), strict=True):
            for part in item.parts:
                part_starts.append(shift + part.start)
                own = slice(part.start, part.end)
                found = sentence_starts(text[own], item.text[own], self.language, item.one_sentence_per_line)
                sentences += [shift + part.start + offset for offset in found]

        def first_tokens(offsets: list[int]) -> Ints:
            return np.append(np.searchsorted(shifted, offsets), len(word))

        vocabulary = Vocabulary(words, self.language)
        corpus = Corpus(
            items,
            wordings,
            self,
            vocabulary,
            word,
            start,
            np.unique(first_tokens(sentences)),
            first_tokens(part_starts),
        )
        if self.language in SEGMENTERS and self.name != "spacy":
            tags = np.fromiter(chain.from_iterable(tokens.tags or () for tokens in tokenized), np.uint8)
            corpus.known_tags = tags
            corpus.known_tags = repaired(tags, corpus)
        return corpus

    def tag(self, corpus: Corpus) -> Tags:
        if not len(corpus.word):
            return np.zeros(0, np.uint8)
        if self.name == "spacy":
            tags = spacy_model.tag(corpus, self.spacy_name)
        elif self.name == "fast" and self.language == "en":
            tags = lexicon.tag(corpus)
        else:
            tags = _TAGGERS.get(self.language, verbs.tag)(corpus)
        return repaired(tags, corpus)

    def entities(self, corpus: Corpus) -> Flags:
        if self.name == "spacy" and len(corpus.word):
            return spacy_model.entities(corpus, self.spacy_name)
        is_name = corpus.tag == Tag.PROPER_NOUN
        return is_name & (corpus.starts_sentence | ~np.roll(is_name, 1))
