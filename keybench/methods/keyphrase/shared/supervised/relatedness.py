"""Features from the document's other candidates, and from other methods' scores."""

import numpy as np

from keybench.arrays import Floats, Ints, bounds_of_sizes, ranges, segment_reduce
from keybench.methods.keyphrase.shared.candidates import Candidates, Occurrences
from keybench.methods.keyphrase.shared.supervised.shortlist import Columns, Shortlist
from keybench.methods.shared.graph import pagerank, word_graph

_WINDOW = 10
_LEADERS = 10
_NO_RIVAL = 8.0
_MOST_OCCURRENCES = 500  # of one candidate, in which its rivals are sought: each may overlap dozens of others


def relatedness(shortlist: Shortlist) -> Columns:
    candidates, promise = shortlist.candidates, shortlist.promise[shortlist.is_listed]
    return {
        "promise": promise,
        "promise_rank": np.log1p(shortlist.rank[shortlist.is_listed]),
        "promise_behind_best": segment_reduce(np.maximum, promise, candidates.bounds)[candidates.item]
        - promise,
        **_rivals(candidates, promise),
        **_company(shortlist),
        **_word_ranks(shortlist),
    }


def _early_occurrences(candidates: Candidates) -> Occurrences:
    found, count = candidates.occurrences, candidates.count
    by_candidate = np.argsort(found.candidate, kind="stable")
    kept = np.sort(by_candidate[ranges(bounds_of_sizes(count)[:-1], count.clip(max=_MOST_OCCURRENCES))])
    return Occurrences(found.start[kept], found.length[kept], found.candidate[kept])


def _overlaps(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Each pair of spans that share a token, in both orders."""
    following = np.arange(1, len(start) + 1)
    reach = np.searchsorted(start, end) - following
    earlier, later = np.repeat(following - 1, reach), ranges(following, reach)
    return np.concatenate([earlier, later]), np.concatenate([later, earlier])


def _rivals(candidates: Candidates, scores: Floats) -> Columns:
    """Each candidate's lead over the best one that contains it, that it contains, and that crosses it."""
    found = _early_occurrences(candidates)
    start, end, candidate = found.start, found.start + found.length, found.candidate
    own, other = _overlaps(start, end)
    longer = (start[other] <= start[own]) & (end[other] >= end[own])
    shorter = (start[other] >= start[own]) & (end[other] <= end[own])
    columns = {}
    for name, pairs in (("longer", longer), ("shorter", shorter), ("crossing", ~longer & ~shorter)):
        best = scores - _NO_RIVAL
        np.maximum.at(best, candidate[own[pairs]], scores[candidate[other[pairs]]])
        columns[f"lead_over_{name}"] = scores - best
    return columns


def _company(shortlist: Shortlist) -> Columns:
    """How many of the most promising candidates share its sentences, and how many candidates its words."""
    candidates, corpus, first = shortlist.candidates, shortlist.corpus, shortlist.spans.first
    is_leader = (shortlist.rank[shortlist.is_listed] < _LEADERS)[candidates.occurrences.candidate]
    sentence = corpus.sentence[first]
    leaders = np.bincount(sentence, is_leader)[sentence] - is_leader
    stems = corpus.item[candidates.tokens] * len(corpus.vocabulary.stems) + corpus.stem[candidates.tokens]
    _, index, holders = np.unique(stems, return_inverse=True, return_counts=True)
    return {
        "leaders_in_sentence": shortlist.mean(leaders),
        **shortlist.over_words("candidates_with_word", np.log(holders[index])),
    }


def _word_ranks(shortlist: Shortlist) -> Columns:
    """The scores of SingleRank and PositionRank, scaled so that the mean word has 1."""
    candidates, corpus = shortlist.candidates, shortlist.corpus
    graph = word_graph(corpus, _WINDOW)
    nodes, columns = np.diff(graph.bounds)[corpus.item], {}
    for name, teleport in (
        ("singlerank", None),
        ("positionrank", graph.sum_over_occurrences(1 / corpus.position)),
    ):
        scores = graph.per_token(pagerank(graph, teleport)) * nodes
        total = candidates.sum_of_words(scores)
        columns[name] = np.log1p(total)
        columns[f"{name}_rank"] = shortlist.standing(total)
        columns[f"{name}_min"] = np.log1p(
            segment_reduce(np.minimum, scores[candidates.tokens], candidates.token_bounds)
        )
    return columns
