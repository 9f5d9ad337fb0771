"""Beside pke 2.0.0, in CPU seconds. pke isn't on PyPI: without it on the path, this table is empty."""

import logging
import tempfile
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

import keybench as kb
from benchmarks.timing import beside, command, ranked, spacy_pipeline, texts_of, timed
from keybench.data.catalog.named_sets import load_dataset
from keybench.methods.registry import create_method

TARGETS = {"topicrank": 20, "multipartiterank": 20}


def pke_methods() -> dict[str, Callable]:
    """Each takes a tagged document. pke's own fitted files are loaded once, and that isn't timed."""
    import pke

    models = Path(pke.__file__).parent / "models"
    frequencies = pke.load_document_frequency_file(str(models / "df-semeval2010.tsv.gz"))
    topics = pke.load_lda_model(str(models / "lda-1000-semeval2010.py3.pickle.gz"))

    stop_list = list(pke.lang.stopwords["en"])  # its own default is a set, which scikit-learn refuses

    def method(kind: type, **settings: object) -> Callable:
        def extract(doc: object) -> list:
            extractor = kind()
            extractor.load_document(doc, language="en", stoplist=stop_list)
            extractor.candidate_selection()
            extractor.candidate_weighting(**settings)
            return extractor.get_n_best(10)

        return extract

    unsupervised = pke.unsupervised
    return {
        "first_phrases": method(unsupervised.FirstPhrases),
        "tfidf": method(unsupervised.TfIdf, df=frequencies),
        "textrank": method(unsupervised.TextRank),
        "singlerank": method(unsupervised.SingleRank),
        "positionrank": method(unsupervised.PositionRank),
        "topicrank": method(unsupervised.TopicRank),
        "multipartiterank": method(unsupervised.MultipartiteRank),
        "single_tpr": method(unsupervised.TopicalPageRank, lda_model=topics),
        "yake": method(unsupervised.YAKE),
        "kpminer": method(unsupervised.KPMiner, df=frequencies),
        "kea": method(pke.supervised.Kea, df=frequencies),
    }


def measure() -> Iterator[dict]:
    if find_spec("pke") is None:
        return
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    theirs, nlp = pke_methods(), spacy_pipeline()
    for name in ("inspec", "semeval2010"):
        dataset = load_dataset(name)
        texts = texts_of(dataset.documents)
        pke_seconds, docs = timed(lambda texts=texts: list(nlp.pipe(texts, batch_size=8)), repeats=1)
        corpus = kb.analyze(texts)
        for method, extract in theirs.items():
            model = (
                method
                if create_method("keyphrases", method).learns == "nothing"
                else kb.fit(method, name, cache=False)
            )
            peer = timed(lambda extract=extract, docs=docs: list(map(extract, docs)), repeats=1)
            pke_seconds += peer[0]
            target = TARGETS.get(method, 5) if name == "semeval2010" else 5
            yield beside(f"`{method}`, tagged {name}", dataset, ranked(corpus, model), "pke", peer, target)
    with tempfile.TemporaryDirectory() as folder:
        methods = f"methods=[{','.join(theirs)}]"
        usage = command(
            "run", "datasets=[semeval2010]", methods, "cache=false", "executor=serial", "--out", folder
        )
    yield {
        "work": "All eleven, raw semeval2010 to report",
        "ours_s": usage.cpu,
        "peer": "pke with spaCy",
        "peer_s": pke_seconds,
        "target_ratio": 10,
        "quality": "ours also fits on 144 papers, scores and reports",
    }
