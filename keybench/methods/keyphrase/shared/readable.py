"""A list of phrases that says each thing once."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from keybench.methods.base import Keyphrase
from keybench.methods.keyphrase.shared.spans import HEAD_FIRST
from keybench.text.languages import UNSPACED, snowball
from keybench.text.tokens import fold
from keybench.text.word_lists import stop_words

_WORD = re.compile(r"[^\s‐/-]+")
_ACRONYM = re.compile(r"([^\W_][^\W\d_a-z]\w{0,8}?)s?")
_MOSTLY, _NEARLY_ALWAYS = 0.5, 0.75  # shares of a phrase's occurrences
_BRACKET = 2  # characters between a long form and its acronym


class _Reading(NamedTuple):
    phrase: Keyphrase
    stems: str  # in order, and with a space on each side where words are spaced
    variants: tuple[
        str, frozenset[str]
    ]  # what variants share: the stem of the words run together, or the content stems
    initials: tuple[str, str]  # with and without the stop words
    acronym: str  # its letters, if it is one


def readable_phrases(phrases: Iterable[Keyphrase], text: str, language: str, top: int) -> list[Keyphrase]:
    """The best phrases, without mere pieces and variants of better ones, and with an acronym or its long form.

    Where a better phrase is mostly a piece of a longer one that recurs or is a name, the longer takes its place.
    """
    kept: list[_Reading] = []
    for phrase in phrases:
        may_replace = _may_replace(phrase, language)
        if len(kept) == top and not may_replace:
            continue
        new = _read(phrase, language)
        if any(_is_variant(new, old) for old in kept) or _is_mere_piece(new, kept, text):
            continue
        if may_replace and (pieces := _pieces_to_replace(kept, new)):
            kept[kept.index(pieces[0])] = new._replace(phrase=phrase._replace(score=pieces[0].phrase.score))
            kept = [old for old in kept if old not in pieces]
        elif len(kept) < top:
            kept.append(new)
    return [each.phrase for each in kept]


def _read(phrase: Keyphrase, language: str) -> _Reading:
    words, stem_words, stops = (
        _WORD.findall(fold(phrase.text, language)),
        snowball(language),
        stop_words(language),
    )
    *stems, run_together = (stem_words or list)([*words, "".join(words)])
    content = [(word, stem) for word, stem in zip(words, stems, strict=True) if word not in stops]
    acronym = _ACRONYM.fullmatch(phrase.text)
    return _Reading(
        phrase,
        "".join(stems) if language in UNSPACED and not phrase.text.isascii() else f" {' '.join(stems)} ",
        (run_together, frozenset([stem for _, stem in content] or stems)),
        ("".join([word[0] for word in words]), "".join([word[0] for word, _ in content])),
        fold(acronym[1], language) if acronym and acronym[1][1].isupper() else "",
    )


def _is_mere_piece(new: _Reading, kept: list[_Reading], text: str) -> bool:
    """A piece of better phrases has a life of its own only if it often stands outside them.

    Even then, a piece of a name only stands for that name, and a second piece only spells the whole out.
    """
    wholes = [old for old in kept if new.stems in old.stems]
    return bool(wholes) and (
        _share_inside(new, wholes) > _NEARLY_ALWAYS
        or any(_is_name(whole.phrase, text) for whole in wholes)
        or any(later.stems in whole.stems for whole in wholes for later in kept[kept.index(whole) + 1 :])
    )


def _share_inside(piece: _Reading, wholes: list[_Reading]) -> float:
    """Of its occurrences; all of them if the method gives none."""
    inside: set[tuple[int, int]] = set()
    for whole in wholes:
        for start, end in whole.phrase.spans:
            at = bisect_left(piece.phrase.spans, (start, start))
            inside.update(span for span in piece.phrase.spans[at : at + 1] if span[1] <= end)
    return len(inside) / len(piece.phrase.spans) if piece.phrase.spans else 1


def _is_variant(new: _Reading, old: _Reading) -> bool:
    return (
        new.variants[0] == old.variants[0]
        or new.variants[1] == old.variants[1]
        or (bool(new.acronym) and _abbreviates(new, old))
        or (bool(old.acronym) and _abbreviates(old, new))
    )


def _abbreviates(short: _Reading, long: _Reading) -> bool:
    """By its initials, or by some of its letters in order if the two stand side by side."""
    if short.acronym in long.initials:
        return True
    letters = iter(long.phrase.text.lower())
    if long.acronym or not all(letter in letters for letter in short.acronym):
        return False
    ends = {end + _BRACKET for _, end in long.phrase.spans}
    return any(start in ends for start, _ in short.phrase.spans)


def _may_replace(phrase: Keyphrase, language: str) -> bool:
    if language == "zh":  # its longer candidates are any spans of words, and often no terms
        return False
    # Where the head comes last, as in English, capitals that occur once may only mark a heading.
    return len(phrase.spans) > 1 or (
        language in HEAD_FIRST and _is_capitalized(phrase.text) and not phrase.text.isupper()
    )


def _pieces_to_replace(kept: list[_Reading], whole: _Reading) -> list[_Reading]:
    """The phrases that nearly always stand inside the whole; or several that mostly do, as its two halves."""
    mostly = [old for old in kept if old.stems in whole.stems and _share_inside(old, [whole]) > _MOSTLY]
    return [old for old in mostly if len(mostly) > 1 or _share_inside(old, [whole]) > _NEARLY_ALWAYS]


def _is_name(phrase: Keyphrase, text: str) -> bool:
    """Its first wording can't tell, since that is often the title's."""
    return sum(_is_capitalized(text[start:end]) for start, end in phrase.spans) > _MOSTLY * len(phrase.spans)


def _is_capitalized(wording: str) -> bool:
    """In its first and last word, as "Ministerio de Agricultura" is."""
    return wording[:1].isupper() and re.split(r"[\s'’]", wording)[-1][:1].isupper()
