"""Shorter wordings of an English sentence, made by leaving out asides."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import regex

Span = tuple[int, int]

_MOST_ASIDES = 3
_SHORTEST = 8  # words
_LONGEST = 1000  # characters; what is longer is no sentence that these rules understand
_DAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|today|yesterday)"
_TO_THE_END = r"[^,;:()]*(?=\.$)"
# Nothing here drops a negation of the main clause, a condition, or who said it.
_ASIDES = [
    regex.compile(pattern)
    for pattern in (
        rf"(?<=\b(?:[a-z]+ed|said|told|won|met|began|took|left|held|made))(?: here)?(?: on| late| early)? {_DAY}"
        r"(?: morning| afternoon| evening| night)?(?= (?!(?:and|or|is|was|will|would|has|had)\b)[a-z]|\.$|, [a-z])",
        rf"(?<=[a-z]) on {_DAY}(?: morning| afternoon| evening| night)?(?= (?!and |or )[a-z]|\.$)",
        r"(?<=\w) \([^()]*\)(?=,? [a-z]|\.$)",
        r"^(?:But|And|Yet|(?:However|Meanwhile|Also|Still|In addition|Moreover|In fact|Indeed),) (?=\w)",
        r"^(?:(?!According|Assuming|Supposing|Barring|Beijing)[A-Z][a-z]{2,}ing|After|Despite) [^,]+, "
        r"(?=(?!and |or |but |wh|said )\w[^,]*$)",
        r"(?<=^[^,]*), (?:which|who|whose|where) [^,]*,(?= (?!and |or )[^,]*$)",
        r"(?<=^[^,]*[A-Z][a-z]+), (?:an?|the|one of) [^,]*,(?= (?!and |or |but )[a-z][^,]*$)",
        rf"(?<=^[^,]{{40,}}), (?:which|who|whose|where) {_TO_THE_END}",
        rf"(?<=^[^,]{{40,}}), (?!according|assuming|barring|providing|\w*thing|during)[a-z]{{3,}}ing {_TO_THE_END}",
        rf"(?<=^[^,]{{50,}}), (?:an?|one of) {_TO_THE_END}",
    )
]
_QUOTATION = regex.compile(r"""["“”]|``|''""")
_ATTRIBUTION = regex.compile(r"\b(?:said|says?|reported|announced|according to)\b")
_LOWER_CASE_WORD = regex.compile(r"[a-z]+\b")


def shorter_wordings(sentence: str) -> Iterator[tuple[str, tuple[Span, ...]]]:
    """Each wording, with the spans of `sentence` that it leaves out. Quotations stay whole."""
    if len(sentence) > _LONGEST or _QUOTATION.search(sentence):
        return
    found = {match.span() for aside in _ASIDES for match in aside.finditer(sentence)}
    asides = [span for span in sorted(found) if not _ATTRIBUTION.search(sentence, *span)][:_MOST_ASIDES]
    for count in range(1, len(asides) + 1):
        for dropped in combinations(asides, count):
            gaps = list(pairwise([(0, 0), *dropped, (len(sentence), 0)]))
            wording = "".join(sentence[before[1] : after[0]] for before, after in gaps)
            if all(before[1] <= after[0] for before, after in gaps) and len(wording.split()) >= _SHORTEST:
                needs_capital = dropped[0][0] == 0 and _LOWER_CASE_WORD.match(wording)
                yield (wording[0].upper() + wording[1:] if needs_capital else wording), dropped
