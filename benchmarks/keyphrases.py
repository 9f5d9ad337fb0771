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
from keybench.data.model import Dataset
from keybench.methods.base import Oracle
from keybench.methods.registry import method_classes, method_names
from keybench.methods.text import TextMethod
from keybench.text import hanta, vocabulary
from keybench.text.corpus import Corpus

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
    """The models are loaded, but no word has been looked at yet."""
    hanta.model("en").rate_word.cache_clear()
    vocabulary.spellings("en").clear()
    return ()


def beside_peers(inspec: Dataset, texts: list[str], corpus: Corpus) -> Iterator[dict]:
    nlp = spacy_pipeline()
    docs = list(nlp.pipe(texts))
    tokens = list(map(rapid_tokens, docs))
    for name, variant in RAPID_VARIANTS.items():
        ours, textacy = ranked(corpus, name), partial(keyterms.textrank, **TEXTACY_SETTINGS[name])
        yield beside(f"`{name}`, tagged", inspec, ours, "rapid-textrank", rapid_on_tags(tokens, variant), 4)
        theirs = timed(lambda textacy=textacy: list(map(textacy, docs)), repeats=1)
        yield beside(f"`{name}`, tagged", inspec, ours, "textacy", theirs, 10)

    # The peers are told the language, so keybench is too, except with its defaults.
    rapid = rapid_textrank.BaseTextRank(top_n=10)
    for dataset in (inspec, load_dataset("duc2001")):
        raw = texts_of(dataset.documents)
        ours = timed(
            partial(kb.extract, raw, "textrank", language="en", analyzer="fast"), prepare=unseen_words
        )
        theirs = timed(
            lambda raw=raw: [[each.text for each in rapid.extract_keywords(text).phrases] for text in raw]
        )
        yield beside(f"`textrank`, raw {dataset.name}, `fast`", dataset, ours, "rapid-textrank", theirs, 4)
    ours = timed(lambda: kb.extract(texts, "textrank", language="en"), prepare=unseen_words)
    theirs = timed(lambda: list(map(keyterms.textrank, nlp.pipe(texts))), repeats=1)
    yield beside("`textrank`, raw, `default`", inspec, ours, "textacy with spaCy", theirs, 10)

    extractor = yake.KeywordExtractor(top=10)
    ours = timed(lambda: [kb.extract([text])[0] for text in texts], repeats=2, prepare=unseen_words)
    theirs = timed(lambda: list(map(extractor.extract_keywords, texts)), repeats=2)
    yield beside("`kb.extract` with its defaults, one raw text a call", inspec, ours, "yake", theirs, 2)
    ours = timed(lambda: kb.extract(texts, "yake", language="en"), prepare=unseen_words)
    yield beside("`yake`, raw", inspec, ours, "yake", theirs, 5)


def measure() -> Iterator[dict]:
    inspec = load_dataset("inspec")
    texts = texts_of(inspec.documents)
    corpus = kb.analyze(texts)
    yield from beside_peers(inspec, texts, corpus)
    for name in method_names():
        kind = method_classes(name).get("keyphrases")
        if (
            kind
            and not kind.extra
            and not issubclass(kind, Oracle | TextMethod)
            and name not in RAPID_VARIANTS
        ):
            fitting, model = (
                timed(lambda name=name: kb.fit(name, "inspec", cache=False), 1)
                if kind().learns != "nothing"
                else (0, name)
            )
            seconds, phrases = ranked(corpus, model)
            quality = f"F1@10 {f1(inspec, phrases)}" + f"; fitted in {fitting:.1f} s" * bool(fitting)
            yield {"work": f"`{name}`, tagged", "ours_s": seconds, "quality": quality}
