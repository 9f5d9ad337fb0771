"""Tags and entities from a spaCy model (the extra `spacy`), on keybench's own tokens and sentences."""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from keybench.arrays import Flags
from keybench.errors import InputError, require_extra
from keybench.text.corpus import Corpus, Tags
from keybench.text.tags import UNIVERSAL, Tag

_PENN_DETAIL = {"VBN": Tag.PARTICIPLE, "VBG": Tag.GERUND, "POS": Tag.POSSESSIVE}
_LONGEST_PIECE = 10_000  # tokens; spaCy's memory grows with a document's length
_LOCK = threading.Lock()


@cache
def load(name: str, language: str) -> Any:
    require_extra("spacy", "spacy", "analyzer=spacy")
    import spacy

    # spaCy would import any package of that name, and the name may come from a saved model or run.
    is_package = name in spacy.util.get_installed_models()
    if not (is_package or Path(name, "config.cfg").is_file()):
        raise InputError(f"The spaCy model {name!r} is not installed. Run: python -m spacy download {name}")
    model = spacy.load(name if is_package else Path(name), exclude=["parser", "lemmatizer", "senter"])
    if model.lang not in (language, "xx"):
        raise InputError(
            f"The spaCy model {name!r} is for the language {model.lang!r}, not {language!r}. "
            "Name another with analyzer.model=NAME, or change --language."
        )
    return model


def _tokens(corpus: Corpus, name: str, with_entities: bool) -> Iterator[Any]:
    model = load(name, corpus.language)
    from spacy.tokens import Doc

    words = [corpus.vocabulary.words[word].replace("\u00ad", "") or "-" for word in corpus.word.tolist()]
    spaces = np.append(corpus.start[1:] != corpus.end[:-1], False)
    spaces[corpus.item_bounds[1:] - 1] = False
    cuts = [*np.flatnonzero(corpus.position % _LONGEST_PIECE == 1).tolist(), len(words)]
    pieces = (Doc(model.vocab, words[start:end], spaces[start:end].tolist()) for start, end in pairwise(cuts))
    with _LOCK:
        for piece in model.pipe(pieces, disable=[] if with_entities else ["ner"], batch_size=16):
            yield from piece


def tag(corpus: Corpus, name: str) -> Tags:
    tokens = _tokens(corpus, name, with_entities=False)
    return np.array([_PENN_DETAIL.get(t.tag_) or UNIVERSAL.get(t.pos_, Tag.OTHER) for t in tokens], np.uint8)


def entities(corpus: Corpus, name: str) -> Flags:
    return np.array([token.ent_iob_ == "B" for token in _tokens(corpus, name, with_entities=True)], bool)
