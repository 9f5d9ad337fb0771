"""Each graph method against a naive version on networkx."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import keybench as kb
from keybench.methods.keyphrase.shared import topic_graphs, topics
from keybench.methods.shared.graph import Graph, pagerank
from keybench.text.tags import Tag

NOUNS = ["river", "boat", "harbor", "engine", "storm", "bridge", "cargo", "sailor", "island", "anchor"]
ADJECTIVES = ["large", "heavy", "ancient", "narrow"]


def random_text(seed):
    chance = random.Random(seed)

    def phrase():
        return " ".join(
            chance.sample(ADJECTIVES, chance.randint(0, 1)) + chance.sample(NOUNS, chance.randint(1, 2))
        )

    return " ".join(
        f"The {phrase()} is near the {phrase()} and a {phrase()}." for _ in range(chance.randint(1, 6))
    )


TEXTS = [random_text(seed) for seed in range(12)]


def tokens_of(text):
    corpus = kb.analyze([text])
    return [
        (corpus.vocabulary.stems[stem], tag <= Tag.ADJECTIVE)
        for stem, tag in zip(corpus.stem, corpus.tag, strict=True)
    ]


def runs_of(tokens):
    """Each run of nouns and adjectives, as its stems, with the offsets at which it starts."""
    found, run = defaultdict(list), []
    for offset, (stem, is_content) in enumerate([*tokens, ("", False)]):
        if is_content:
            run.append(stem)
        elif run:
            found[tuple(run)].append(offset - len(run))
            run = []
    return found


def walk(graph, teleport=None):
    return nx.pagerank(graph, personalization=teleport, tol=1e-12, max_iter=1000)


def naive_words(tokens, window, weighted, by_position):
    graph, teleport = nx.Graph(), Counter()
    content = [(offset, stem) for offset, (stem, is_content) in enumerate(tokens) if is_content]
    for offset, stem in content:
        graph.add_node(stem)
        teleport[stem] += 1 / (offset + 1)
    for (p, a), (q, b) in combinations(content, 2):
        if q - p < window and a != b:
            graph.add_edge(
                a, b, weight=graph.get_edge_data(a, b, {"weight": 0})["weight"] + 1 if weighted else 1
            )
    rank = walk(graph, teleport if by_position else None)
    return [sum(rank[stem] for stem in run) for run in runs_of(tokens)]


def naive_topics(runs, threshold):
    def closeness(pair):
        jaccards = [Fraction(len({*a} & {*b}), len({*a} | {*b})) for a in pair[0] for b in pair[1]]
        lateness = [place[a] ** 0.5 + place[b] ** 0.5 for a in pair[0] for b in pair[1] if {*a} & {*b}]
        return sum(jaccards) / len(jaccards), -sum(lateness) / len(jaccards)

    clusters, place = [[run] for run in runs], {run: number for number, run in enumerate(runs)}
    while (
        len(clusters) > 1 and closeness(best := max(combinations(clusters, 2), key=closeness))[0] >= threshold
    ):
        clusters.remove(best[1])
        best[0].extend(best[1])
    return clusters


def nearness(runs, a, b):
    return sum(1 / max(q - p - len(a) + 1, p - q - len(b) + 1) for p in runs[a] for q in runs[b])


def naive_topicrank(tokens):
    runs = runs_of(tokens)
    clusters, graph = naive_topics(runs, 0.25), nx.Graph()
    graph.add_nodes_from(cluster[0] for cluster in clusters)
    for s, t in combinations(clusters, 2):
        graph.add_edge(s[0], t[0], weight=sum(nearness(runs, a, b) for a in s for b in t))
    return list(walk(graph).values())


def naive_multipartiterank(tokens):
    runs = runs_of(tokens)
    clusters, graph = naive_topics(runs, 0.26), nx.DiGraph()
    graph.add_nodes_from(runs)
    for topic in clusters:
        first, *others = topic
        for source in (run for run in runs if run not in topic):
            graph.add_weighted_edges_from((source, run, nearness(runs, source, run)) for run in topic)
            boost = (
                1.1 * math.exp(1 / (runs[first][0] + 1)) * sum(nearness(runs, source, run) for run in others)
            )
            graph[source][first]["weight"] += boost
    return list(walk(graph).values())


@pytest.mark.parametrize(
    ("method", "naive"),
    [
        ("textrank", lambda tokens: naive_words(tokens, 2, weighted=False, by_position=False)),
        ("singlerank", lambda tokens: naive_words(tokens, 10, weighted=True, by_position=False)),
        ("positionrank", lambda tokens: naive_words(tokens, 10, weighted=True, by_position=True)),
        ("topicrank", naive_topicrank),
        ("multipartiterank", naive_multipartiterank),
    ],
)
def test_agrees_with_networkx(method, naive):
    ranked = kb.extract(TEXTS, method, 100, candidates={"kind": "longest_runs"})
    for text, phrases in zip(TEXTS, ranked, strict=True):
        in_text_order = sorted(phrases, key=lambda phrase: phrase.spans[0])
        assert [phrase.score for phrase in in_text_order] == pytest.approx(naive(tokens_of(text)), abs=1e-6)


def test_several_walks_at_once_equal_one_at_a_time_with_dangling_nodes():
    chance = np.random.default_rng(0)
    weights = chance.random((6, 6)) * (chance.random((6, 6)) < 0.4)
    weights[:, 2] = 0
    graph, teleport = Graph(sparse.csr_array(weights), np.array([0, 0, 6])), chance.random((6, 3))
    expected = [list(walk(nx.DiGraph(weights.T), dict(enumerate(column))).values()) for column in teleport.T]
    assert pytest.approx(np.array(expected), abs=1e-6) == pagerank(graph, teleport).T


@pytest.mark.parametrize(
    ("representative", "expected"),
    [("first", "red boat"), ("frequent", "boat engine"), ("central", "boat")],
)
def test_a_topics_representative(representative, expected):
    text = "A red boat has a boat engine. The boat is old, as is the boat engine."
    assert expected in [
        phrase.text for phrase in kb.extract([text], "topicrank", representative=representative)[0]
    ]


def test_textranks_paper_form_merges_the_top_words():
    text = "A cargo boat is here. The boat engine is here. A river boat is here. The storm is here."
    assert [phrase.text for phrase in kb.extract([text], "textrank", top_share=0.4)[0]] == [
        "cargo boat",
        "boat",
    ]


def test_complete_graphs_refuse_a_document_beyond_their_size_by_its_name():
    text = ", ".join(f"item{number}x" for number in range(topics.MOST_CANDIDATES + 1))
    with pytest.raises(kb.InputError, match=r"Document '2'.*at most 8,000"):
        kb.extract([TEXTS[0], text, TEXTS[1]], "topicrank", language="en", analyzer="fast")


@pytest.mark.parametrize("method", ["topicrank", "multipartiterank"])
def test_topic_graphs_are_the_same_in_any_pieces(method, monkeypatch):
    whole = kb.extract(TEXTS, method, 100)
    monkeypatch.setattr(topics, "_PAIRS_AT_ONCE", 30)
    monkeypatch.setattr(topics, "_LINKED_AT_ONCE", 2)
    monkeypatch.setattr(topic_graphs, "_CELLS_AT_ONCE", 30)
    monkeypatch.setattr(topic_graphs, "_COLUMNS_AT_ONCE", 4)
    assert kb.extract(["", *TEXTS], method, 100)[1:] == whole
