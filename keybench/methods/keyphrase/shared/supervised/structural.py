"""Features from the document's layout: its title, its sections and its sentences."""

import re

import numpy as np

from keybench.arrays import Ints
from keybench.methods.keyphrase.shared.supervised.shortlist import Columns, Shortlist
from keybench.methods.keyphrase.shared.supervised.views import combined, count_where
from keybench.text.corpus import Corpus

ZONES = ("title", "abstract", "introduction", "conclusion", "references", "body")
_TITLE, _ABSTRACT, _INTRODUCTION, _CONCLUSION, _REFERENCES, _BODY = range(len(ZONES))
_HEADINGS = {
    **dict.fromkeys(("abstract", "résumé", "resumen", "摘要"), _ABSTRACT),
    **dict.fromkeys(("introduction", "introducción", "einleitung", "引言"), _INTRODUCTION),
    **dict.fromkeys(
        ("conclusion", "conclusions", "concluding", "conclusiones", "fazit", "结论"), _CONCLUSION
    ),
    **dict.fromkeys(("references", "bibliography", "références", "referencias", "参考文献"), _REFERENCES),
}
_OPENINGS = (30, 300, 1500)  # tokens


def zones(corpus: Corpus) -> Ints:
    """Each token's index into ZONES. A zone starts with a part, or at a heading left in the running text.

    Text before any heading counts as the abstract.
    """
    vocabulary = corpus.vocabulary
    in_capitals = vocabulary.is_acronym[corpus.word] & (corpus.end - corpus.start > 3)
    numbered = ~vocabulary.has_letter[corpus.word] & corpus.is_word
    follows_number = np.roll(numbered, 2) & ~np.roll(corpus.is_word, 1) & (corpus.position > 2)
    stands_alone = corpus.starts_sentence & np.roll(corpus.starts_sentence, -1)
    named = np.array([_HEADINGS.get(word, -1) for word in vocabulary.folded], np.int64)[corpus.word]
    is_set_off = in_capitals | stands_alone | (follows_number & vocabulary.is_capitalized[corpus.word])
    opened = np.where(is_set_off & (named >= 0), named, np.where(in_capitals & follows_number, _BODY, -1))
    for part, first, after in zip(corpus.parts, corpus.part_bounds, corpus.part_bounds[1:], strict=False):
        if part.kind == "title":
            opened[first:after] = _TITLE
        elif first < after:
            words = (word for word in re.findall(r"\w+", part.heading.lower()) if word in _HEADINGS)
            opened[first] = _HEADINGS.get(next(words, ""), _ABSTRACT if part.kind == "text" else _BODY)
    return opened[np.maximum.accumulate(np.where(opened >= 0, np.arange(len(opened)), 0))]


def structural(shortlist: Shortlist) -> Columns:
    candidates, corpus, first = shortlist.candidates, shortlist.corpus, shortlist.spans.first
    zone, stems = zones(corpus), combined(corpus.item, corpus.stem)
    columns = {
        f"in_{name}": np.log1p(count_where(candidates, zone[first] == number))
        for number, name in enumerate(ZONES)
    }
    for size in _OPENINGS:
        columns[f"in_first_{size}"] = np.log1p(count_where(candidates, corpus.position[first] <= size))
    for number in (_TITLE, _ABSTRACT):
        is_there = np.isin(stems, stems[zone == number]).astype(np.float64)
        columns[f"words_in_{ZONES[number]}"] = candidates.sum_of_words(is_there) / candidates.length
    sentence = corpus.sentence[candidates.start]
    return columns | {
        "sentence": np.log1p(sentence - corpus.item_sentences[candidates.item]),
        "place_in_sentence": np.log1p(candidates.start - corpus.sentence_bounds[sentence]),
        "rest_of_sentence": np.log1p(
            corpus.sentence_bounds[sentence + 1] - candidates.start - candidates.length
        ),
    }
