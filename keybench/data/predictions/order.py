"""Whether predictions without any key are plainly those of other documents than their order says."""

import re
from collections.abc import Sequence
from statistics import fmean

from keybench.data.model import Document
from keybench.errors import InputError

_STEM = re.compile(r"([^\W\d_]{4,5})\w*+")
_SAMPLE, _FEWEST_ROWS, _FEWEST_STEMS = 40, 20, 5
_ABOVE_CHANCE, _FAR_MORE, _MOST = 0.1, 0.3, 0.6  # shares of a prediction's stems


def check_order(predictions: Sequence[list[str] | str], documents: Sequence[Document], place: str) -> None:
    """Refuse them if they fit their own texts no better than chance, while most fit one other text each."""
    rows = range(0, len(predictions), max(1, len(predictions) // _SAMPLE))
    stems = {row: found for row in rows if len(found := _stems(predictions[row])) >= _FEWEST_STEMS}
    if len(stems) < _FEWEST_ROWS:
        return

    def fits(shift: int) -> list[float]:
        texts = (documents[(row + shift) % len(documents)].text for row in stems)
        return list(map(_share, stems.values(), map(_stems, texts)))

    # Sets are often sorted by topic, so that a neighbour fits better than a text from afar.
    own_fits, chance = fits(0), max(fmean(fits(1)), fmean(fits(len(documents) // 2)))
    if fmean(own_fits) > chance + _ABOVE_CHANCE:
        return
    best = {row: (max(_MOST, fit + _FAR_MORE), "") for row, fit in zip(stems, own_fits, strict=True)}
    for document in (each for each in documents if each.characters):  # references alone have no text
        held = _stems(document.text)
        best = {row: max(best[row], (_share(own, held), document.id)) for row, own in stems.items()}
    elsewhere = {id: row for row, (_, id) in reversed(best.items()) if id}
    if 2 * len(elsewhere) > len(stems):
        id, row = elsewhere.popitem()
        raise InputError(
            f"{place} is not in the data's order: prediction {row + 1} has the words of the document {id!r}, "
            f"not of {documents[row].id!r}, and so on. Check the data set, or give each prediction its "
            "document's id. To score them in this order, add --column id= (empty)."
        )


def _stems(text: list[str] | str) -> set[str]:
    return set(_STEM.findall((text if isinstance(text, str) else " ".join(text)).casefold()))


def _share(stems: set[str], held: set[str]) -> float:
    return len(stems & held) / len(stems)
