"""Stop words, and the other lists in words/. Each line there is a name and some of its words."""

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("words")
_LISTED_AS = {"nb": "no", "nn": "no"}


@cache
def word_lists(file: str) -> dict[str, frozenset[str]]:
    """A file's lists by name; none if there is no such file."""
    path, lists = _FOLDER / f"{file}.txt", dict[str, frozenset[str]]()
    for line in path.read_text("utf-8").splitlines() if path.is_file() else ():
        if line and not line.startswith("#"):
            name, *words = line.split()
            lists[name] = lists.get(name, frozenset()).union(words)
    return lists


def term_words(name: str) -> frozenset[str]:
    return word_lists("terms")[name]


@cache
def stop_words(language: str) -> frozenset[str]:
    """Lower-case function words; empty where there is no list.

    The usual lists also hold words such as "system", "water" and "government". So the larger languages have
    lists of their own, and the others have Stopwords ISO's without such words.
    """
    if own := word_lists(language):
        return frozenset().union(*own.values())
    return iso_stop_words(language) - word_lists("content").get(
        _LISTED_AS.get(language, language), frozenset()
    )


def iso_stop_words(language: str) -> frozenset[str]:
    """Stopwords ISO's list as it is published."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(_LISTED_AS.get(language, language)))


def linking_words(language: str) -> frozenset[str]:
    """The function words that may stand inside a term, as in "rule of law"."""
    return word_lists(language).get("link", frozenset())
