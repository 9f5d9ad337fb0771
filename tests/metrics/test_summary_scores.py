import random

import numpy as np
import pytest
import sacrebleu
from nltk.translate.meteor_score import meteor_score
from nltk.translate.nist_score import corpus_nist

import keybench as kb
from keybench.data.model import Document
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.metrics.aggregate import per_document, total
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.protocols import PROTOCOLS
from keybench.metrics.scorers import OVER_BUDGET
from keybench.metrics.tally import Tally

UNICODE = PROTOCOLS["summaries"]["unicode"]


def documents_of(references):
    return [Document(str(number), ("",), summaries=texts) for number, texts in enumerate(references)]


def rows(metric, summaries, references, language="en"):
    """Scored in batches."""
    evaluator, documents = Evaluator(UNICODE, [metric], language), documents_of(references)
    evaluator.check(documents)
    batches = [slice(start, start + 7) for start in range(0, len(documents), 7)]
    tally = Tally.concatenate(
        [evaluator.evaluate(documents[at], {"s": summaries[at]})["s"] for at in batches]
    )
    return evaluator.aggregation(metric), tally.counts[metric]


def random_corpus(longest, words=("dog", "dogs", "car", "auto", "runs", "the")):
    chance = random.Random(longest)

    def text(least):
        return " ".join(chance.choices(words, k=chance.randint(least, longest)))

    return [text(0) for _ in range(30)], [(text(1), text(1)) for _ in range(30)]


@pytest.mark.parametrize("longest", [2, 5, 15])
def test_bleu_equals_sacrebleu(longest):
    summaries, references = random_corpus(longest)
    found = rows("BLEU", summaries, references)
    assert 100 * total(*found) == pytest.approx(
        sacrebleu.corpus_bleu(summaries, list(zip(*references, strict=True))).score
    )
    each = [sacrebleu.sentence_bleu(*pair).score for pair in zip(summaries, references, strict=True)]
    np.testing.assert_allclose(100 * per_document(*found), each)


@pytest.mark.parametrize("language", ["zh", "ja"])
def test_bleu_reads_unspaced_text_by_character(language):
    found = total(*rows("BLEU", ["今天天气很"], [("今天天气很好",)], language))
    assert found == pytest.approx(np.exp(1 - 6 / 5))


@pytest.mark.parametrize("longest", [6, 15])
def test_nist_equals_nltks_corpus_score_whatever_the_batch(longest):
    summaries, references = random_corpus(longest)
    expected = corpus_nist(
        [[text.split() for text in texts] for texts in references], list(map(str.split, summaries))
    )
    assert total(*rows("NIST", summaries, references)) == pytest.approx(expected)


def test_nist_of_short_or_empty_summaries_is_a_number():
    assert total(*rows("NIST", [""], [("a b",)])) == 0
    assert total(*rows("NIST", ["a b"], [("a b",)])) == 1


def test_meteor_equals_nltks(shared):
    summaries, references = random_corpus(8)
    expected = [
        meteor_score([text.split() for text in texts], summary.split())
        for summary, texts in zip(summaries, references, strict=True)
    ]
    np.testing.assert_allclose(per_document(*rows("METEOR", summaries, references)), expected)


def test_meteor_uses_no_english_rules_on_other_languages():
    assert total(*rows("METEOR", ["dogs auto"], [("dog car",)], "de")) == 0


def test_documents_without_references_are_left_out():
    documents = documents_of([None, ("a b",), (), (" ",)])
    evaluator = Evaluator(UNICODE, ["ROUGE-1-R", "BLEU"], "en")
    tallies = evaluator.evaluate(documents, {"x": ["a"] * 4, "y": ["a b"] * 4})
    assert tallies["x"].scored.tolist() == [False, True, False, False]
    assert [tally.counts["ROUGE-1-R"][:, 0].tolist() for tally in tallies.values()] == [
        [0, 0.5, 0, 0],
        [0, 1, 0, 0],
    ]
    assert not evaluator.evaluate(documents[:1], {"x": ["a"]})["x"].scored.any()


@pytest.mark.parametrize("protocol", ["unicode", "rouge-score"])
@pytest.mark.parametrize(("unit", "length"), [("words", 4), ("characters", 18), ("sentences", 2)])
def test_length_is_in_the_budgets_unit_and_the_budget_is_in_the_signature(protocol, unit, length):
    evaluator = Evaluator(PROTOCOLS["summaries"][protocol], ["ROUGE-1-F"], "en", budget=Budget(1, unit))
    assert evaluator.evaluate(documents_of([("a",)]), {"s": ["Dogs bark. Cats purr."]})["s"].lengths == [
        length
    ]
    assert evaluator.signature("ROUGE-1-F").endswith(f"budget:1{unit[0]}")


def test_check_refuses_a_data_set_that_the_tokenizer_would_drop():
    evaluator = Evaluator(PROTOCOLS["summaries"]["rouge-score"], ["ROUGE-1-F"], "el")
    with pytest.raises(InputError, match="unicode"):
        evaluator.check(documents_of([("η γάτα κοιμάται",)]))


def test_chinese_length_is_in_the_words_that_the_budget_counts():
    documents = [Document("d", ("今天天气很好，我们去公园散步，然后回家吃饭。",), summaries=("我们散步",))]
    [summary] = kb.summarize(documents, "lead", words=5, language="zh")
    scorer = Evaluator(UNICODE, ["ROUGE-1-F"], "zh", None, Budget(5, "words"))
    assert scorer.evaluate(documents, {"lead": [summary]})["lead"].lengths.tolist() == [5]


@pytest.mark.parametrize("protocol", ["unicode", "characters", "rouge-score"])
def test_sentence_markers_are_sentence_ends_and_no_words(protocol):
    marked = ["<t> cats purr </t>", "One<q>Two"], ["<t> dogs </t>", "<S> Two </S> <S> One </S>"]
    clean = ["cats purr", "One\nTwo"], ["dogs", "Two\nOne"]
    expected = kb.rouge(*clean, protocol)
    assert kb.rouge(*marked, protocol).equals(expected)
    evaluator = Evaluator(PROTOCOLS["summaries"][protocol], list(expected), "en")
    tally = evaluator.evaluate(documents_of([(text,) for text in marked[1]]), {"": marked[0]})[""]
    assert np.hstack(list(tally.counts.values())).tolist() == expected.to_numpy().tolist()


@pytest.mark.parametrize(("protocol", "flagged"), [("rouge-score", 1), ("duc", 0)])
def test_a_summary_that_is_scored_past_the_budget_is_flagged(protocol, flagged):
    evaluator = Evaluator(PROTOCOLS["summaries"][protocol], [], "en", budget=Budget(100, "words"))
    tally = evaluator.evaluate(documents_of([("a",), ("a",)]), {"": ["a " * 101, "a " * 100]})[""]
    assert tally.flags[OVER_BUDGET] == flagged


def test_a_line_that_the_data_gives_as_one_sentence_counts_as_one():
    lines = ["It maps X to Y. The map is learned.", "It works."]
    text = "\n".join(lines).replace("learned", r"\emph{learned}")
    documents = [Document("d", (text,), summaries=("a",), one_sentence_per_line=True)]
    evaluator = Evaluator(PROTOCOLS["summaries"]["scitldr"], [], "en", budget=Budget(1, "sentences"))
    systems = {"own": [lines[0]], "written": ["A map is learned. It works."], "both": ["\n".join(lines)]}
    assert [tally.lengths[0] for tally in evaluator.evaluate(documents, systems).values()] == [1, 2, 2]
