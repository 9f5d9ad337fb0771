"""Phrases that a reader would accept, whatever the method."""

import time

import pytest

import keybench as kb
from keybench.text.endings import Endings
from keybench.text.hanta import model
from keybench.text.word_lists import stop_words
from tests.helpers import corpus_of


def phrases(text, language="en", method="first_phrases", **options):
    return [each.text for each in kb.extract([text], method, 50, language=language, **options)[0]]


@pytest.mark.parametrize("analyzer", ["default", "fast"])
@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("We followed COVID-19 patients for a year.", "COVID-19 patients"),
        ("The loss of p53 is common.", "p53"),
        ("They measured IL-6 and insulin.", "IL-6"),
        ("It is a variant of H5N1.", "H5N1"),
        ("The vaccine is made of mRNA.", "mRNA"),
        ("It was approved by the WHO in May.", "WHO"),
        ("The budget for IT is small.", "IT"),
        ("Type 2 diabetes is common.", "Type 2 diabetes"),
        ("She has stage 4 cancer.", "stage 4 cancer"),
        ("Carrots are rich in vitamin A.", "vitamin A"),
        ("It is written for .NET and Java.", ".NET"),
        ("It is written in C# and Java.", "C#"),
        ("They talk over TCP/IP.", "TCP/IP"),
        ("It is certified to ISO 9001.", "ISO 9001"),
        ("It is about 5G networks.", "5G networks"),
        ("This is about machine learning methods.", "machine learning methods"),
        ("It is set in __init__ at once.", "__init__"),
    ],
)
def test_technical_terms_are_whole(text, term, analyzer):
    assert term in phrases(text, analyzer=analyzer)


@pytest.mark.parametrize("method", ["salience", "tfidf", "yake", "kpminer", "rake", "textrank", "fusion"])
def test_every_kind_of_method_finds_a_term_with_a_number(method):
    text = "COVID-19 patients need oxygen. We followed COVID-19 patients for a year. Most COVID-19 patients recovered."
    assert any("COVID-19 patients" in each for each in phrases(text, method=method)[:3])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In Paris 300 people are ill.", ["Paris", "people"]),
        ("It is in Table 2.", ["Table"]),
        ("The dose is 20 mg/dL w/o food.", ["dose", "food"]),
        ("It is NOT a toy.", ["toy"]),
    ],
)
def test_counts_units_and_stress_make_no_terms(text, expected):
    assert phrases(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "ru",
            "Машинное обучение меняет рынок труда. Мы изучаем историю.",
            "Машинное обучение|рынок труда|историю",
        ),
        ("ru", "Вода и земля. Вода и жизнь.", "Вода|земля|жизнь"),
        ("ru", "Новый закон защищает права человека.", "Новый закон|права человека"),
        ("pt", "O meio ambiente afeta o sistema nervoso.", "meio ambiente|sistema nervoso"),
        ("es", "El cambio climático amenaza la salud pública.", "cambio climático|salud pública"),
        (
            "fr",
            "Les matières premières financent la sécurité sociale.",
            "matières premières|sécurité sociale",
        ),
        ("it", "Le dighe mobili proteggono il centro storico.", "dighe mobili|centro storico"),
        ("uk", "Машинне навчання змінює ринок праці.", "Машинне навчання|ринок праці"),
        ("ko", "정부는 공공 주택을 공급한다.", "정부|공공 주택"),
        ("th", "รัฐบาลส่งเสริมพลังงานแสงอาทิตย์", "รัฐบาล|พลังงานแสงอาทิตย์"),
    ],
)
def test_candidates_are_noun_phrases_and_not_clauses(language, text, expected):
    if module := {"ko": "mecab_ko", "th": "pythainlp"}.get(language):
        pytest.importorskip(module, reason="needs the language's extra")
    assert phrases(text, language) == expected.split("|")


def test_without_tags_a_long_run_gives_short_phrases_from_every_sentence():
    found = phrases("Petani kopi menanam bibit unggul tahan hama setiap musim. Kami belajar.", "id")
    assert {"Petani kopi", "bibit unggul", "belajar"} <= set(found)
    assert max(len(each.split()) for each in found) <= 3


@pytest.mark.parametrize(
    ("language", "function_word", "nouns"),
    [
        ("en", "the", "system computer"),
        ("ru", "который", "вода земля жизнь человек время"),
        ("pt", "para", "meio sistema estado trabalho"),
        ("es", "desde", "estado trabajo tiempo"),
        ("it", "della", "governo lavoro paese"),
        ("fr", "dans", "état valeur droite"),
        ("de", "und", "zeit mensch recht"),
    ],
)
def test_stop_lists_hold_function_words_only(language, function_word, nouns):
    assert function_word in stop_words(language)
    assert not stop_words(language) & set(nouns.split())


@pytest.mark.parametrize("kind", ["noun_phrases", "terms", "chunks", "ngrams"])
def test_users_change_the_stop_list_both_ways(kind):
    text = "The mine is in a valley."
    assert phrases(text, candidates={"kind": kind}) == ["valley"]
    assert phrases(text, candidates={"kind": kind, "keep_words": ["Mine"], "stop_words": ["valleys"]}) == [
        "mine"
    ]


@pytest.mark.parametrize(
    ("language", "text"),
    [("tr", "İklim ve iklim"), ("tr", "IŞIK ve ışık"), ("el", "ΚΌΣΜΟΣ και κόσμος"), ("en", "Fish and ﬁsh")],
)
def test_case_follows_the_language(language, text):
    [phrase] = kb.extract([text], "tfidf", language=language)[0]
    assert len(phrase.spans) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Salt &amp; water are in CO<sub>2</sub>.", ["Salt", "water", "CO2"]),
        (
            '<p class="lead">Tides</p><script>var moon;</script><TT\nCLASS="x"\n>Winds</TT\n>',
            ["Tides", "Winds"],
        ),
        (
            r"The loss $\mathcal{L} = \frac{a}{b}$ is a \emph{convex function}~\cite{boyd}.",
            ["loss", "convex function"],
        ),
        ("The address is ann.lee@example.org or https://example.org/tide-tables.", ["address"]),
    ],
)
def test_markup_and_addresses_leave_no_debris(text, expected):
    assert phrases(text) == expected


@pytest.mark.parametrize("method", ["salience", "tfidf", "yake", "rake"])
@pytest.mark.parametrize(
    ("language", "own"),
    [("zh", "我们研究关键短语的提取方法。"), ("ru", "Мы изучаем методы извлечения ключевых фраз.")],
)
def test_the_function_words_of_a_quoted_language_are_no_phrases(language, own, method):
    found = phrases(f"{own * 3} In Proceedings of the Workshop and of the Conference. " * 3, language, method)
    edges = {word.lower() for each in found for word in (each.split()[0], each.split()[-1])}
    assert found and not edges & {"in", "of", "the", "and"}


@pytest.mark.parametrize("word", ["qubits", "quantized", "discretizing", "stochastically", "proteomic"])
def test_an_unknown_english_word_gets_the_tag_that_hantas_own_search_gives(word):
    tagger = model("en")._tagger
    assert word not in tagger.cache
    tag, joint = Endings(tagger, (0, 1)).rate(word)[0]
    expected_tag, expected = tagger.analyze_forward(word)[0]
    assert (tag, joint) == (expected_tag, pytest.approx(expected, abs=1))


@pytest.mark.parametrize("mark", [*"#*_`'“<&$\\[-.@{", "<!--", "<a ", "a-", "a.", "[a](", "**a ", "\\emph{"])
def test_a_flood_of_one_mark_takes_linear_time(mark):
    """A quadratic pattern would take minutes. The opening makes every parser run in turn."""
    corpus_of(["# Warm\n<b>up</b>", "\\section{Warm}"])
    start = time.process_time()
    for opening in ("", "# Tides\n<b>x</b> ", "\\section{Tides} "):
        corpus_of([opening + mark * (20_000 // len(mark))])
    assert time.process_time() - start < 4
