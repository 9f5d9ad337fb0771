from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from keybench.arrays import Fingerprints, Floats, ranks_per_segment, within
from keybench.errors import InputError
from keybench.methods.base import Learns, Portable, Training
from keybench.methods.keyphrase.shared.base import KeyphraseMethod
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.reference import rows_of
from keybench.methods.keyphrase.shared.selection import CandidateSelection
from keybench.methods.keyphrase.shared.terms import kept_or_all
from keybench.methods.registry import create_method
from keybench.methods.state import State
from keybench.parameters import Adjustable, Positive, Weight, configure
from keybench.text.corpus import Corpus

_ANY_PHRASE = CandidateSelection("inner_stop_ngrams")
_SHORT_RUNS = {"kind": "longest_runs", "max_words": 4, "min_characters": 2}
# Abstracts and news favour whole noun phrases; papers, phrases that come early and often.
_MEMBERS = (
    {"name": "rake", "weight": 2, "long_weight": 0, "candidates": _SHORT_RUNS},
    {"name": "kpminer", "weight": 2, "long_weight": 0, "candidates": _SHORT_RUNS},
    {"name": "yake", "weight": 1, "long_weight": 1, "candidates": _SHORT_RUNS},
    {"name": "first_phrases", "weight": 1, "long_weight": 3, "candidates": _SHORT_RUNS},
    {"name": "singlerank", "proposes": False, "candidates": {"kind": "ngrams", "max_words": 3}},
    {"name": "kpminer", "weight": 0, "long_weight": 3},
    {"name": "rake", "weight": 0, "long_weight": 3, "candidates": {"kind": "longest_runs", "min_count": 2}},
)


@dataclass(frozen=True)
class _Entry:
    name: str = ""
    weight: Weight = 1.0
    long_weight: Weight | None = None
    proposes: bool = True


class _Member(NamedTuple):
    method: KeyphraseMethod
    weight: float
    long_weight: float
    proposes: bool


@dataclass(frozen=True)
class Fusion(Portable, KeyphraseMethod):
    """Reciprocal-rank fusion of other methods, weighted by the document's length (Cormack et al., 2009).

    A phrase scores Σ weight / (k + its rank) over the members that rank it. A member is a name, or a group of
    `name`, `weight`, `long_weight`, `proposes` and that method's parameters. From `short` to `long` tokens,
    its weight moves from the one to the other, with the logarithm of the length. A member that doesn't
    propose only backs the others' phrases, unless they have none.
    Members keep their own candidates, except that whatever is changed in `candidates` holds for them all.
    """

    citations = ("cormack2009",)
    tuned_on = ("inspec", "semeval2010", "kpcrowd", "kp20k_sample")
    candidates: CandidateSelection = _ANY_PHRASE
    members: tuple[str | dict[str, Any], ...] = field(default=_MEMBERS, hash=False)
    k: Adjustable[Weight] = 30.0
    short: Adjustable[Positive] = 500
    long: Adjustable[Positive] = 5000
    _members: tuple[_Member, ...] = field(default=(), init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        changed = {
            name: value
            for name, value in vars(self.candidates).items()
            if value != getattr(_ANY_PHRASE, name)
        }
        is_default = self.members is _MEMBERS and not changed
        members = _default_members() if is_default else tuple(_member(each, changed) for each in self.members)
        if not (any(each.weight for each in members) and any(each.long_weight for each in members)):
            raise InputError(
                "fusion.members needs a method with a weight above 0, and one with such a long_weight."
            )
        if self.short >= self.long:
            raise InputError(f"fusion.short ({self.short}) must be less than fusion.long ({self.long}).")
        object.__setattr__(self, "_members", members)

    @property
    def learns(self) -> Learns:
        needs = {member.method.learns for member in self._members}
        return "gold" if "gold" in needs else "texts" if "texts" in needs else "nothing"

    @property
    def needs_training(self) -> bool:  # type: ignore[override]
        return any(member.method.needs_training for member in self._members)

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags or any(member.method.uses_tags for member in self._members)

    @property
    def placement(self) -> Literal["main", "anywhere"]:  # type: ignore[override]
        return "main" if any(member.method.placement == "main" for member in self._members) else "anywhere"

    def outside_inputs(self) -> Any:
        return [member.method.outside_inputs() for member in self._members]

    def fit(self, training: Training) -> State:
        state, notes = State(), []
        for number, member in enumerate(self._members):
            learned = member.method.fit(training)
            notes += [f"Member {number + 1}: {note}" for note in learned.pop("report", {}).get("notes", ())]
            state.update((f"{number}.{name}", value) for name, value in learned.items())
        return State(state, report={"notes": notes}) if notes else state

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        tokens = np.diff(corpus.item_bounds).clip(self.short, self.long)
        longness = np.log(tokens / self.short) / np.log(self.long / self.short)
        order = np.argsort(keys := _keys(candidates))
        known, place = keys[order], np.append(order, len(order))
        fused, proposed = np.zeros((2, len(place)))  # the last place takes phrases that aren't candidates
        for number, (method, weight, long_weight, proposes) in enumerate(self._members):
            weights = weight * (1 - longness) + long_weight * longness
            if weights.any() and len(own := method.candidates.select(corpus)):
                scores = method.score(corpus, own, state.derived(_member_states).get(number, State()))
                votes = (
                    (scores > -np.inf)
                    * weights[own.item]
                    / (self.k + 1 + ranks_per_segment(scores, own.bounds))
                )
                places = place[rows_of(known, _keys(own))]
                fused[places] += votes
                proposed[places] += votes * proposes
        return np.where(kept_or_all(proposed[:-1] > 0, candidates) & (fused[:-1] > 0), fused[:-1], -np.inf)


def _member(entry: str | dict[str, Any], selection: dict[str, Any]) -> _Member:
    parameters = {"name": entry} if isinstance(entry, str) else dict(entry)
    given = configure(
        _Entry(),
        {name: parameters.pop(name) for name in vars(_Entry()) if name in parameters},
        "fusion.members",
    )
    if not given.name:
        raise InputError(f"fusion.members: {entry!r} needs a `name`, as in {{name: tfidf, weight: 2}}.")
    method = create_method("keyphrases", given.name, parameters)
    if not isinstance(method, KeyphraseMethod):
        raise InputError(f"fusion.members: {given.name} doesn't rank candidates, so it can't be a member.")
    if selection:
        method = replace(method, candidates=replace(method.candidates, **selection))
    long_weight = given.weight if given.long_weight is None else given.long_weight
    return _Member(method, given.weight, long_weight, given.proposes)


@cache
def _default_members() -> tuple[_Member, ...]:
    """Checking their parameters again would take a quarter of the time for an abstract."""
    return tuple(_member(entry, {}) for entry in _MEMBERS)


def _keys(candidates: Candidates) -> Fingerprints:
    """The same for one phrase of one item under every selection."""
    return within(candidates.fingerprint, candidates.item)


def _member_states(state: State) -> dict[int, State]:
    states: dict[int, State] = {}
    for key, value in state.items():
        number, _, name = key.partition(".")
        if number.isdigit():
            states.setdefault(int(number), State())[name] = value
    return states
