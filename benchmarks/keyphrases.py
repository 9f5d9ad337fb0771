"""Keyphrases through the Python interface, on Inspec's 500 test abstracts unless stated, in CPU seconds."""

import json
from collections.abc import Iterator
from functools import partial

import rapid_textrank
import yake
from textacy.extract import keyterms

import keybench as kb
from benchmarks.timing import beside, f1, ranked, spacy_pipeline, texts_of, timed
from keybench.data.catalog.named_sets import load_dataset
from keybench.methods.base import Oracle
from keybench.methods.registry import method_classes, method_names
from keybench.text import hanta

RAPID_VARIANTS = {"textrank": "textrank", "singlerank": "single_rank", "positionrank": "position_rank"}
TEXTACY_SETTINGS = {
    "textrank": {},
    "singlerank": {"window_size": 10, "edge_weighting": "count"},
    "positionrank": {"window_size": 10, "edge_weighting": "count", "position_bias": True},
}


def rapid_tokens(doc) -> list[dict]:
    return [
        {
            "text": token.text,
            "lemma": token.lemma_,
            "pos": token.pos_,
            "start": token.idx,
            "end": token.idx + len(token),
            "sentence_idx": number,
            "token_idx": token.i,
            "is_stopword": token.is_stop,
        }
        for number, sentence in enumerate(doc.sents)
        for token in sentence
    ]


def rapid_on_tags(tokens: list, variant: str) -> tuple[float, list]:
    """Only the call is timed, and not the JSON that it takes and returns."""
    request = json.dumps([{"tokens": each, "variant": variant, "config": {"top_n": 10}} for each in tokens])
    seconds, answer = timed(lambda: rapid_textrank.extract_batch_from_json(request))
    return seconds, [[phrase["text"] for phrase in result["phrases"]] for result in json.loads(answer)]


def unseen_words() -> tuple:
    """The tagger has its model, but has rated no word yet."""
    hanta.model("en").rate_word.cache_clear()
    return ()


def measure() -> Iterator[dict]:
    inspec = load_dataset("inspec")
    texts, nlp = texts_of(inspec.documents), spacy_pipeline()
    corpus, docs = kb.analyze(texts), list(nlp.pipe(texts))
    tokens = list(map(rapid_tokens, docs))
    for name, variant in RAPID_VARIANTS.items():
        ours, textacy = ranked(corpus, name), partial(keyterms.textrank, **TEXTACY_SETTINGS[name])
        yield beside(f"`{name}`, tagged", inspec, ours, "rapid-textrank", rapid_on_tags(tokens, variant), 3)
        yield beside(
            f"`{name}`, tagged", inspec, ours, "textacy", timed(lambda f=textacy: list(map(f, docs))), 10
        )

    rapid = rapid_textrank.BaseTextRank(top_n=10)
    for dataset, target in ((inspec, 2), (load_dataset("duc2001"), None)):
        raw = texts_of(dataset.documents)
        ours = timed(lambda raw=raw: kb.extract(raw, "textrank", analyzer="fast"))
        theirs = timed(
            lambda raw=raw: [[each.text for each in rapid.extract_keywords(text).phrases] for text in raw]
        )
        yield beside(
            f"`textrank`, raw {dataset.name}, `fast`", dataset, ours, "rapid-textrank", theirs, target
        )
    ours = timed(lambda: kb.extract(texts, "textrank"), prepare=unseen_words)
    theirs = timed(lambda: list(map(keyterms.textrank, nlp.pipe(texts))), repeats=2)
    yield beside("`textrank`, raw, `default`", inspec, ours, "textacy with spaCy", theirs, 2)
    ours = timed(lambda: [kb.extract([text])[0] for text in texts[:200]], prepare=unseen_words)
    theirs = timed(lambda: [keyterms.textrank(nlp(text)) for text in texts[:200]], repeats=2)
    yield beside("`kb.extract`, 200 calls of one raw text", inspec, ours, "textacy with spaCy", theirs, 1)
    extractor = yake.KeywordExtractor(top=10)
    theirs = timed(lambda: list(map(extractor.extract_keywords, texts)), repeats=1)
    yield beside("`yake`, raw", inspec, timed(lambda: kb.extract(texts, "yake")), "yake", theirs, 5)

    for name in method_names():
        kind = method_classes(name).get("keyphrases")
        if kind and not kind.extra and not issubclass(kind, Oracle) and name not in RAPID_VARIANTS:
            fitting, model = (
                timed(lambda name=name: kb.fit(name, "inspec"), 1)
                if kind().learns != "nothing"
                else (0, name)
            )
            seconds, phrases = ranked(corpus, model)
            quality = f"F1@10 {f1(inspec, phrases)}" + f"; fitted in {fitting:.1f} s" * bool(fitting)
            yield {"work": f"`{name}`, tagged", "ours_s": seconds, "quality": quality}
    kb.extract(texts[:1], "embedrank")
    seconds, phrases = timed(lambda: kb.extract(texts[:50], "embedrank"), repeats=1)
    yield {
        "work": "`embedrank`, the first 50, raw",
        "ours_s": seconds,
        "quality": f"F1@10 {f1(inspec, phrases)}",
    }
