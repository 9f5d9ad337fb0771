from dataclasses import dataclass

import numpy as np

from keybench.arrays import Floats, Ints, number_by_first_use, rounded
from keybench.methods.base import Portable
from keybench.methods.keyphrase.shared.candidates import Candidates
from keybench.methods.keyphrase.shared.reference import Reference
from keybench.methods.keyphrase.shared.relatedness import ClusteringMethod
from keybench.methods.state import State
from keybench.parameters import Adjustable
from keybench.text.corpus import Corpus


@dataclass(frozen=True)
class CommunityCluster(Portable, ClusteringMethod):
    """The densest communities of related phrases; an approximation without link data (Grineva et al., 2009).

    A community is worth its density (inner edge weight for each phrase) times its phrases' mean TF-IDF.
    Phrases are ranked by their community, then by TF-IDF, and score 1 / rank.
    With `cut`, the communities after the largest fall in worth are left out.
    """

    citations = ("grineva2009",)
    cut: Adjustable[bool] = True

    @property
    def uses_tags(self) -> bool:
        return self.candidates.uses_tags

    def terms(self, corpus: Corpus) -> Candidates:
        return self.candidates.select(corpus)

    def score(self, corpus: Corpus, candidates: Candidates, state: State) -> Floats:
        reference = state.derived(Reference.stored)
        rarity: Floats = np.log(
            (reference.documents + 2) / (reference.documents_with(candidates.fingerprint) + 1)
        )
        weight, scores = rounded(rarity * candidates.count), np.full(len(candidates), -np.inf)
        for chosen, related in self.related(candidates, reference):
            community = _communities(related)
            size = np.bincount(community)
            density = np.bincount(community, (related * (community[:, None] == community)).sum(1)) / 2 / size
            worth = rounded(density * np.bincount(community, weight[chosen]) / size)
            order = np.lexsort((chosen, -weight[chosen], -worth[community]))
            falling = np.sort(worth)[::-1]
            if self.cut and len(worth) > 1:
                order = order[worth[community[order]] >= falling[np.argmin(rounded(np.diff(falling)))]]
            scores[chosen[order]] = 1 / np.arange(1, len(order) + 1)
        return scores


def _communities(related: Floats) -> Ints:
    """Each node's community, in a split of high modularity by the Louvain method."""
    import networkx

    label = np.arange(len(related))
    if related.any():
        for members in networkx.community.louvain_communities(networkx.from_numpy_array(related), seed=0):
            label[list(members)] = min(members)
    return number_by_first_use(label)[0]
