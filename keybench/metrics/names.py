"""The one spelling of each built-in metric."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from keybench.data.model import Task
from keybench.errors import InputError
from keybench.metrics.protocols import Part

DEFAULT_METRICS: dict[Task, tuple[str, ...]] = {
    "keyphrases": ("P@10", "R@10", "F1@5", "F1@10", "R-precision"),
    "summaries": ("ROUGE-1-F", "ROUGE-2-F", "ROUGE-L-F", "ROUGE-Lsum-F"),
}
PROTOCOL_METRICS = {"generation": ("present-F1@5", "present-F1@M", "absent-F1@5", "absent-F1@M")}
_AT_K = "@([1-9][0-9]{0,5}|M|O)"


class Family(NamedTuple):
    task: Task
    listed: str
    target: str  # `module:Class` in this package, imported only when it is asked for
    description: str
    spellings: str = ""  # a pattern, where the listed name stands for more than its values of k

    def matches(self, name: str) -> bool:
        return re.fullmatch(self.spellings or self.listed.replace("@k", _AT_K), name) is not None


FAMILIES = (
    Family(
        "keyphrases",
        "P@k",
        "keyphrases:Precision",
        "Precision of the first k phrases; k is a number, M (all of them) or O (as many as the gold)",
    ),
    Family("keyphrases", "R@k", "keyphrases:Recall", "Share of the gold found among the first k phrases"),
    Family("keyphrases", "F1@k", "keyphrases:F1", "Harmonic mean of P@k and R@k"),
    Family(
        "keyphrases",
        "R-precision",
        "keyphrases:Recall",
        "Share of the gold found among as many phrases as there are gold ones",
    ),
    Family("keyphrases", "MAP", "keyphrases:AveragePrecision", "Mean average precision of the whole list"),
    Family(
        "keyphrases", "MRR", "keyphrases:ReciprocalRank", "Mean reciprocal rank of the first correct phrase"
    ),
    Family(
        "keyphrases",
        "nDCG@k",
        "keyphrases:Ndcg",
        "Discounted gain of the first k phrases, over that of a perfect list",
    ),
    Family(
        "keyphrases",
        "pair-overlap@k",
        "keyphrases:NearMiss",
        "Near misses: words that a gold phrase shares with its closest prediction",
    ),
    Family(
        "keyphrases",
        "pair-weighted@k",
        "keyphrases:NearMiss",
        "Near misses: as pair-overlap, with more weight on a phrase's last words",
    ),
    Family(
        "keyphrases",
        "pair-BLEU@k",
        "keyphrases:NearMiss",
        "Near misses: BLEU between a gold phrase and its closest prediction",
    ),
    Family("keyphrases", "pair-METEOR@k", "keyphrases:NearMiss", "Near misses: the same with METEOR"),
    Family("keyphrases", "pair-NIST@k", "keyphrases:NearMissNist", "Near misses: the same with NIST"),
    Family("keyphrases", "pair-ROUGE@k", "keyphrases:NearMiss", "Near misses: the same with ROUGE-1 F"),
    Family(
        "keyphrases",
        "SemF1",
        "semantic.phrases:SemanticMatch",
        "Similarity in meaning to the gold; also SemP and SemR, and each with @k",
        f"Sem(P|R|F1)({_AT_K})?",
    ),
    Family(
        "keyphrases",
        "duplicate-tokens",
        "semantic.phrases:DuplicateTokens",
        "Share of a list's words that repeat an earlier one; lower is better",
        f"duplicate-tokens({_AT_K})?",
    ),
    Family(
        "keyphrases",
        "phrase-similarity",
        "semantic.phrases:PhraseSimilarity",
        "Mean similarity in meaning between a list's phrases; lower is better",
        f"phrase-similarity({_AT_K})?",
    ),
    Family(
        "summaries",
        "ROUGE-n-F",
        "summaries:Rouge",
        "Shared n-grams, for any n; end any ROUGE name in P, R or F",
        "ROUGE-[1-9][0-9]?-[PRF]",
    ),
    Family(
        "summaries",
        "ROUGE-L-F",
        "summaries:Rouge",
        "Longest common subsequence of the whole texts",
        "ROUGE-L-[PRF]",
    ),
    Family(
        "summaries",
        "ROUGE-Lsum-F",
        "summaries:Rouge",
        "Longest common subsequences, sentence by sentence (ROUGE-1.5.5's ROUGE-L)",
        "ROUGE-Lsum-[PRF]",
    ),
    Family(
        "summaries",
        "ROUGE-SU4-F",
        "summaries:Rouge",
        "Shared words, and word pairs with up to 4 words between them; S4 is the pairs alone",
        "ROUGE-SU?[1-9]?[0-9]-[PRF]",
    ),
    Family("summaries", "BLEU", "summaries:Bleu", "Corpus BLEU, by sacreBLEU"),
    Family("summaries", "METEOR", "summaries:Meteor", "Aligned words, stems and WordNet synonyms, by NLTK"),
    Family(
        "summaries",
        "NIST",
        "summaries:Nist",
        "Corpus n-gram precision weighted by information; not limited to 1",
    ),
    Family(
        "summaries",
        "BERTScore-F",
        "semantic.bertscore:BertScore",
        "Similarity of tokens in context to the reference's; also -P and -R",
        "BERTScore-[PRF]",
    ),
    Family(
        "summaries",
        "BARTScore",
        "semantic.bartscore:BartScore",
        "Mean log-probability of the summary's tokens given the source",
    ),
    Family(
        "summaries", "NLI", "semantic.nli:Nli", "How well the source entails each sentence of the summary"
    ),
    Family(
        "summaries",
        "judge",
        "semantic.judge:Judge",
        "A language model's rating; judge-ASPECT names what it rates",
        "judge(-[a-z]+)?",
    ),
    Family(
        "summaries",
        "novel-n",
        "extractiveness:Novel",
        "Share of the summary's n-grams that the source lacks",
        "novel-[1-9][0-9]?",
    ),
    Family(
        "summaries",
        "fragment-coverage",
        "extractiveness:FragmentCoverage",
        "Share of the summary's words in runs copied from the source",
    ),
    Family(
        "summaries",
        "fragment-density",
        "extractiveness:FragmentDensity",
        "Mean length of the copied run that a word of the summary is in",
    ),
    Family(
        "summaries",
        "compression",
        "extractiveness:Compression",
        "Words of the source for each word of the summary",
    ),
)


def family_of(name: str) -> Family | None:
    return next((family for family in FAMILIES if family.matches(name)), None)


def split_prefix(name: str) -> tuple[Part | None, str]:
    parts: tuple[Part, ...] = ("present", "absent")
    return next(
        ((part, name[len(part) + 1 :]) for part in parts if name.startswith(f"{part}-")), (None, name)
    )


def cutoff_of(name: str) -> str:
    """How many phrases a keyphrase metric looks at: a number, M for all, or O for as many as the gold."""
    if found := re.search(f"{_AT_K}$", name):
        return found[1]
    return "O" if split_prefix(name)[1] == "R-precision" else "M"


def reads_whole_list(name: str) -> bool:
    return cutoff_of(name) == "M"


def largest_cutoff(names: Iterable[str]) -> int:
    """The largest numeric k among the metrics; 0 if there is none."""
    return max((int(k) for k in map(cutoff_of, names) if k.isdigit()), default=0)


def unknown_metric(name: str, plugins: Iterable[str] = ()) -> InputError:
    _, bare = split_prefix(name)
    listed = [*(family.listed for family in FAMILIES), *plugins]
    number = re.search(r"(?<![Ff0-9])[1-9][0-9]?(?![0-9])|(?<=@)[MOmo]$", bare)
    k = number[0].upper() if number else "10"
    n = k if number and k.isdigit() else "1"
    spelled = [re.sub(r"-n\b", f"-{n}", each.replace("@k", f"@{k}")) for each in listed]
    spelled += [each[:-1] + side for each in spelled if each.endswith("-F") for side in "PR"]
    # Without its last letter, a ROUGE name is equally near to P, R and F. People mean F.
    by_folded = {each.casefold().removesuffix("-f"): each for each in spelled}
    folded = re.sub(r"^f1?(@|$)", "f1@", re.sub(r"-f1?$", "", bare.casefold()))
    nearest = get_close_matches(folded, by_folded, n=1)
    hint = f" Did you mean {name.removesuffix(bare) + by_folded[nearest[0]]!r}?" if nearest else ""
    return InputError(
        f"Unknown metric {name!r}.{hint} Choose from: {', '.join(listed)}; or name your own as MODULE:NAME."
    )


# For the callers that have yet to switch.
METRIC_HELP = {
    task: {each.listed: each.description for each in FAMILIES if each.task == task}
    for task in DEFAULT_METRICS
}


class _Parsed(NamedTuple):
    family: str
    option: str


def parse_metric(name: str) -> _Parsed:
    return _Parsed(name.partition("@")[0], cutoff_of(name))


def metric_task(name: str) -> Task | None:
    return next((each.task for each in FAMILIES if each.matches(str(name))), None)


def display_scale(name: str) -> float:
    return 1.0 if "NIST" in name else 100.0
