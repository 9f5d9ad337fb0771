"""Porter's stemmer (1980) in the three dialects that published scores rest on.

- `nltk`: NLTK's default mode, which rouge-score and most keyphrase evaluations use.
- `classic`: Porter's own released programs, NLTK's MARTIN_EXTENSIONS.
- `rouge155`: `classic`, but step 4 may remove up to three suffixes in a row, as in ROUGE-1.5.5.

Snowball's "porter" equals none of them, and importing NLTK takes longer than scoring a data set.
"""

from functools import lru_cache
from typing import Literal

Dialect = Literal["nltk", "classic", "rouge155"]


def _rules(text: str) -> dict[str, str]:
    """Suffix to replacement, longest suffix first."""
    pairs = (rule.partition(">") for rule in text.split())
    return {suffix: new for suffix, _, new in sorted(pairs, key=lambda pair: -len(pair[0]))}


_NLTK_IRREGULAR = _rules(
    "sky>sky skies>sky dying>die lying>lie tying>tie news>news howe>howe proceed>proceed exceed>exceed "
    "succeed>succeed inning>inning innings>inning outing>outing outings>outing canning>canning "
    "cannings>canning"
)


class _Step:
    """Replace the longest of some suffixes, if what stands before it has at least a given measure."""

    def __init__(self, rules: str, least_measure: int) -> None:
        self.rules, self.least_measure = _rules(rules), least_measure
        self.by_ending = {
            ending: tuple(suffix for suffix in self.rules if suffix.endswith(ending))
            for ending in {suffix[-2:] for suffix in self.rules}
        }

    def __call__(self, word: str) -> str:
        """Only for a word whose last two letters are in `by_ending`."""
        for suffix in self.by_ending[word[-2:]]:
            if word.endswith(suffix):
                break
        else:
            return word
        base = word[: -len(suffix)]
        if suffix == "ion" and not base.endswith(("s", "t")):
            return word
        return base + self.rules[suffix] if _measure(base) >= self.least_measure else word


_STEP_2 = (
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous "
    "ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive "
    "biliti>ble "
)
_STEP_3 = _Step("icate>ic ative alize>al iciti>ic ical>ic ful ness", 1)
_STEP_4 = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize "
_CLASSIC_2, _WHOLE_4 = _Step(_STEP_2 + "logi>log", 1), _Step(_STEP_4 + "ment ent ion", 2)
_STEPS_2_TO_4 = {
    # NLTK takes "alli" first, and has a rule of its own for "logi".
    "nltk": (_Step("alli>al", 1), _Step(_STEP_2 + "fulli>ful", 1), _STEP_3, _WHOLE_4),
    "classic": (_CLASSIC_2, _STEP_3, _WHOLE_4),
    "rouge155": (_CLASSIC_2, _STEP_3, _Step(_STEP_4, 2), _Step("ment", 2), _Step("ent ion", 2)),
}

_ASCII_SHAPES = bytes(
    ord("v" if chr(code) in "aeiou" else "y" if chr(code) == "y" else "c") for code in range(256)
)


def _shape(word: str) -> bytes:
    """c for each consonant and v for each vowel. A y is a vowel after a consonant."""
    shape = word.encode("ascii", "replace").translate(_ASCII_SHAPES)
    if "y" not in word:
        return shape
    letters = bytearray(shape)
    for at, letter in enumerate(shape):
        if letter == ord("y"):
            letters[at] = ord("v" if at and letters[at - 1] == ord("c") else "c")
    return bytes(letters)


def _measure(word: str) -> int:
    return _shape(word).count(b"vc")


def _is_short_syllable(word: str, is_nltk: bool) -> bool:
    shape = _shape(word)
    if is_nltk and shape == b"vc":
        return True
    return shape.count(b"vc") == 1 and shape.endswith(b"cvc") and word[-1] not in "wxy"


def _without_inflection(word: str, is_nltk: bool) -> str:
    """Steps 1a and 1b."""
    if is_nltk and len(word) == 4 and word.endswith(("ies", "ied")):
        return word[:-1]
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-2] if word.endswith(("sses", "ies")) else word[:-1]
    if not word.endswith(("ed", "ing")):
        return word
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    if is_nltk and word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    base = word[:-2] if word[-1] == "d" else word[:-3]
    shape = _shape(base)
    if b"v" not in shape:
        return word
    if base.endswith(("at", "bl", "iz")):
        return base + "e"
    if base[-2:] == base[-1] * 2 and shape.endswith(b"c"):
        return base if base[-1] in "lsz" else base[:-1]
    return base + "e" if _is_short_syllable(base, is_nltk) else base


@lru_cache(maxsize=1 << 18)
def porter(word: str, dialect: Dialect = "nltk") -> str:
    """The stem of a lower-case word."""
    is_nltk = dialect == "nltk"
    if len(word) <= 2:
        return word
    if is_nltk and word in _NLTK_IRREGULAR:
        return _NLTK_IRREGULAR[word]
    if word[-1] in "sdg":
        word = _without_inflection(word, is_nltk)
    if word[-1] == "y":
        shape = _shape(word[:-1])
        if (len(shape) > 1 and shape.endswith(b"c")) if is_nltk else b"v" in shape:
            word = word[:-1] + "i"
    if is_nltk and word.endswith("logi") and _measure(word[:-3]):
        word = word[:-1]
    for step in _STEPS_2_TO_4[dialect]:
        if word[-2:] in step.by_ending:
            word = step(word)
    if word[-1] == "e" and _measure(word[:-1]) and not _is_short_syllable(word[:-1], is_nltk):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
