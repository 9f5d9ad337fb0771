"""A list of phrases that says each thing once."""

import re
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


def readable_phrases(phrases: Iterable[Keyphrase], language: str, top: int) -> list[Keyphrase]:
    """The best phrases, without pieces and variants of better ones, and with an acronym or its long form.

    A phrase that occurs once and only adds to a better compound is a variant of that.
    Where a better phrase is mostly a piece of a longer one that recurs or is a name, the longer takes its place.
    """
    kept: list[_Reading] = []
    for phrase in phrases:
        may_replace = len(phrase.spans) > 1 or (language in HEAD_FIRST and _is_name(phrase.text))
        if len(kept) == top and not may_replace:
            continue
        new = _read(phrase, language)
        if any(_repeats(new, old) for old in kept):
            continue
        if may_replace and (pieces := _mere_pieces(kept, new)):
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


def _repeats(new: _Reading, old: _Reading) -> bool:
    return (
        new.stems in old.stems
        or (old.stems in new.stems and len(old.variants[1]) > 1 and len(new.phrase.spans) == 1)
        or new.variants[0] == old.variants[0]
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


def _mere_pieces(kept: list[_Reading], whole: _Reading) -> list[_Reading]:
    """The phrases that nearly always stand inside the whole; or several that mostly do, as its two halves."""
    count = len(whole.phrase.spans)
    mostly = [old for old in kept if old.stems in whole.stems and count > _MOSTLY * len(old.phrase.spans)]
    return [old for old in mostly if len(mostly) > 1 or count > _NEARLY_ALWAYS * len(old.phrase.spans)]


def _is_name(text: str) -> bool:
    """Such as "Ministerio de Agricultura". In English, capitals may only mark a heading."""
    return text[0].isupper() and re.split("[ '’]", text)[-1].istitle()
