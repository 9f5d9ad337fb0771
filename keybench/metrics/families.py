"""The built-in metrics: how each is spelled, and where its class is."""

import re
from typing import NamedTuple

from keybench.data.tasks import Task

AT_K = "@([1-9][0-9]{0,5}|M|O)"


class Family(NamedTuple):
    task: Task
    listed: str
    target: str  # `module:Class` in this package, imported only when it is asked for
    description: str
    spellings: str = ""  # a pattern, where the listed name stands for more than its values of k

    def matches(self, name: str) -> bool:
        return re.fullmatch(self.spellings or self.listed.replace("@k", AT_K), name) is not None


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
        f"Sem(P|R|F1)({AT_K})?",
    ),
    Family(
        "keyphrases",
        "duplicate-tokens",
        "semantic.phrases:DuplicateTokens",
        "Share of a list's words that repeat an earlier one; lower is better",
        f"duplicate-tokens({AT_K})?",
    ),
    Family(
        "keyphrases",
        "phrase-similarity",
        "semantic.phrases:PhraseSimilarity",
        "Mean similarity in meaning between a list's phrases; lower is better",
        f"phrase-similarity({AT_K})?",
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
        "Faithfulness and fluency: mean log-probability of the summary's tokens given the source",
    ),
    Family(
        "summaries",
        "NLI",
        "semantic.nli:Nli",
        "Faithfulness: how well the source entails each sentence of the summary",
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
