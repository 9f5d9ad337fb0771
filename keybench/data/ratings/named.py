"""The published sets of ratings: `datasets/ratings/NAME.yaml`."""

import pickle
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NoReturn

import yaml

from keybench.data.catalog.download import fetch
from keybench.data.ratings.model import Ratings
from keybench.data.ratings.tables import ratings_from_records
from keybench.errors import unknown_name
from keybench.files import bundled


@dataclass(frozen=True)
class RatingSet:
    name: str
    rated_by: str
    terms: str
    source: str
    file: str  # OWNER/REPO/COMMIT/PATH
    sha256: str
    bibtex: str
    protocol: dict[str, Any]  # of the published figures, as are the settings
    settings: dict[str, Any]
    notes: tuple[str, ...] = ()


def rating_set_names() -> list[str]:
    return sorted(path.stem for path in (bundled("datasets") / "ratings").glob("*.yaml"))


@cache
def rating_set(name: str) -> RatingSet:
    if name not in rating_set_names():
        raise unknown_name("set of ratings", name, rating_set_names())
    return RatingSet(name, **yaml.safe_load((bundled("datasets") / "ratings" / f"{name}.yaml").read_bytes()))


class PlainUnpickler(pickle.Unpickler):
    """Reads dicts, lists, strings and numbers. A pickle can run code only by naming a class or a function."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"The file names {module}.{name}, but only plain data is read.")


def load_ratings(name: str) -> Ratings:
    facts = rating_set(name)
    path = fetch(facts.file, facts.sha256, f"Downloading {name} from {facts.source}. Terms: {facts.terms}")
    with path.open("rb") as file:
        articles = PlainUnpickler(file).load()
    records = [
        {
            "id": key,
            "text": article["src"],
            "references": article.get("ref_summs") or [article["ref_summ"]],
            "system": system,
            "prediction": rated["sys_summ"],
            "ratings": rated["scores"],
        }
        for key, article in articles.items()
        for system, rated in article["sys_summs"].items()
    ]
    ratings = ratings_from_records(records, name)
    notes = (f"The ratings are by {facts.rated_by}.", *facts.notes)
    dataset = replace(ratings.dataset, bibtex=facts.bibtex, notes=notes)
    return replace(ratings, dataset=dataset, protocol=facts.protocol)
