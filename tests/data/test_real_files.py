"""Exports, aligned lines, shards and pages give the scores of the same documents in JSON Lines."""

import gzip
import json

import pandas as pd
import pytest

import keybench as kb
from keybench.data.read.notices import without_notice
from keybench.data.read.user import ReadOptions, read_documents
from keybench.errors import InputError
from tests.data import real_files as files
from tests.data.real_files import Paper, json_lines, table
from tests.helpers import sample_records, save

PAPERS = [
    Paper(
        "Café prices in Zürich",
        'Café prices in Zürich rose by 5% in a year, as R&D firms moved in. "Coffee rents" of $3 a cup are usual.',
        ["café prices", "R&D firms", "coffee rents"],
    ),
    *(
        Paper(each["title"], " ".join(each["text"][0].split()), [forms[0] for forms in each["keyphrases"]])
        for each in sample_records()[:5]
    ),
]
FIRST, REST = PAPERS[:2], PAPERS[2:]
FORMS = {
    "scopus.csv": files.scopus(PAPERS),
    "savedrecs.txt": "\ufeff" + files.web_of_science_tabbed(PAPERS),
    "savedrecs in utf-16.txt": files.web_of_science_tabbed(PAPERS).encode("utf-16"),
    "tagged.txt": files.web_of_science_tagged(PAPERS),
    "two exports": {
        "savedrecs (1).txt": files.web_of_science_tagged(FIRST),
        "savedrecs (2).txt": files.web_of_science_tagged(REST),
    },
    "scopus.ris": files.ris(PAPERS),
    "endnote.txt": "\ufeff" + files.ris(PAPERS, "\n").replace("\n", "\r\n"),
    "mendeley.ris": files.ris(PAPERS, "; ", "T1", "N2"),
    "pasted.ris": files.ris(PAPERS).replace("AB  - ", "AB\xa0\xa0– "),
    "library.bib": files.bibtex(PAPERS),
    "scopus.bib": files.bibtex(PAPERS, "; ", "author_keywords", "  keywords = {Article; Human},\n"),
    "zotero.csv": table(
        [["Title", "Abstract Note", "Manual Tags", "Automatic Tags"]]
        + [[title, text, "; ".join(phrases), "Human"] for title, text, phrases in PAPERS]
    ),
    "fairseq": files.aligned(PAPERS, "test.source", "test.target"),
    "one2seq": files.aligned(PAPERS, "test_src.txt", "test_trg.txt"),
    "shards": {
        "part-2.jsonl": json_lines(FIRST),
        "part-10.jsonl.gz": gzip.compress(json_lines(REST).encode()),
        "_SUCCESS": "",
    },
    "parquet shards": {
        f"test-0000{number}-of-00002.parquet": pd.DataFrame(
            map(json.loads, json_lines(part).splitlines())
        ).to_parquet()
        for number, part in enumerate([FIRST, REST])
    },
    "a row a phrase.csv": files.a_row_for_each_phrase(PAPERS, has_ids=True),
    "a row a phrase, no ids.csv": files.a_row_for_each_phrase(PAPERS, has_ids=False),
}
PAGES = {
    "html": files.folder_of(PAPERS, "html", files.html),
    "word": files.folder_of(PAPERS, "docx", files.word),
    "pdf": files.folder_of(PAPERS, "pdf", files.pdf),
}


def content_of(documents):
    return [Paper(each.title, *each.sources, [phrase for (phrase,) in each.keyphrases]) for each in documents]


@pytest.mark.parametrize("name", FORMS)
def test_each_form_holds_the_same_papers(name, tmp_path):
    assert content_of(read_documents(save(tmp_path / name, FORMS[name]))) == PAPERS


def test_each_form_gives_the_same_scores(workdir):
    forms = {"plain.jsonl": json_lines(PAPERS), **FORMS, **PAGES}
    paths = {f"form{number}": save(workdir / name, forms[name]) for number, name in enumerate(forms)}
    scores = kb.compare(["tfidf", "textrank"], paths, metrics=["F1@5"], executor="serial").scores
    by_form = dict(zip(forms, (scores[scores.dataset == each].value.tolist() for each in paths), strict=True))
    assert min(by_form["plain.jsonl"]) > 0.1
    assert by_form == dict.fromkeys(forms, by_form["plain.jsonl"])


SUMMARIES = {
    "Tides rise twice a day. The moon pulls them.": [
        "The moon makes the tides rise",
        "Tides come twice a day, daily",
    ],
    "Owls hunt at night. They hear mice.": [
        "Owls hunt mice when it is dark",
        "Owls hear their prey at night",
    ],
}
ROWS = [
    [f"d{number}", text, references[turn]]
    for turn in (0, 1)
    for number, (text, references) in enumerate(SUMMARIES.items())
]
REFERENCES = {
    "by id.csv": table([["id", "text", "summary"], *ROWS]),
    "by text.csv": table([["article", "reference"], *(row[1:] for row in ROWS)]),
    "lines": {
        "test.source": "\n".join(SUMMARIES),
        "test.target1": "\n".join(f"<t> {first} </t>" for first, _ in SUMMARIES.values()),
        "test.target2": "\n".join(second for _, second in SUMMARIES.values()) + "\n\n",
    },
    "gold without stops": {f"docs/{number}.txt": text for number, text in enumerate(SUMMARIES)}
    | {f"gold/{key[1:]}.{number}.txt": summary for number, (key, _, summary) in enumerate(ROWS)},
}


@pytest.mark.parametrize("name", REFERENCES)
def test_several_references_come_together(name, tmp_path):
    documents = read_documents(save(tmp_path / name, REFERENCES[name]))
    assert {each.sources[0]: list(each.summaries) for each in documents} == SUMMARIES
    assert not any(each.keyphrases for each in documents)


def test_one_of_the_aligned_files_or_a_pattern_chooses_a_split(tmp_path):
    save(tmp_path, files.aligned(FIRST, "test.source", "test.target"))
    save(tmp_path, files.aligned(REST, "train.source", "train.target"))
    assert content_of(read_documents(tmp_path / "test.source")) == FIRST
    assert content_of(read_documents(tmp_path / "train*")) == REST
    assert len(read_documents(tmp_path / "test.source", ReadOptions(lines=False))) == 1
    with pytest.raises(InputError, match=r"several splits: 'test.source', 'train.source'"):
        read_documents(tmp_path)


def test_other_columns_break_the_scores_down(cli, workdir):
    save(workdir / "scopus.csv", FORMS["scopus.csv"])
    assert cli("run", "--data", "scopus.csv", "methods=[tfidf]", "report.by=Year", "--out", "run")[0] == 0
    slices = pd.read_csv(workdir / "run" / "slices.csv")
    assert set(zip(slices["slice"], slices.n, strict=True)) == {(2020, 3), (2021, 3)}


@pytest.mark.parametrize(
    ("cells", "task"),
    [
        (["tide tables; sea walls", "owls; night hunting; mice"], "keyphrases"),
        (["tide tables, sea walls, moon", "owls, night hunting, mice"], "keyphrases"),
        (["The moon makes the tides rise", "Owls hunt, and mice hide from them at night"], "summaries"),
        (["Tides rise.", "Owls hunt."], "summaries"),
        (["Tides rise", "night owls"], None),
    ],
)
def test_a_target_is_the_gold_that_it_plainly_is_or_the_task_is_asked_for(cells, task):
    records = [{"source": text, "target": cell} for text, cell in zip(SUMMARIES, cells, strict=True)]
    if task is None:
        with pytest.raises(InputError, match=r"task=keyphrases\|summaries"):
            kb.describe(records)
        assert kb.describe(records, task="summaries")["References"] == 2
    else:
        assert kb.describe(records)["Task"] == task


ABSTRACTS = "".join(f"Paper {number}. {PAPERS[1].text}\n" for number in range(1000))
REFUSED = {
    "no abstracts.csv": (files.scopus(PAPERS, without=["Abstract"]), "no text column.*'Abstract'"),
    "no abstracts.ris": (files.ris(PAPERS, text_tag="N1"), "no text column.*--column text="),
    "no abstracts.bib": ("@book{a, title={Tides}, keywords={tide, moon}}", "no text column"),
    "origin.csv": (
        "source,words,keywords\nScopus,The tides rise twice a day,tide\n",
        "'source' could be the text",
    ),
    "unknown header.csv": (
        "Kind,Resumo,Termos\nArticle,Tides rise.,tide\nReview,Owls hoot.,owl\n",
        "'Resumo'",
    ),
    "unknown header.txt": ("Kind\tResumo\nArticle\tTides rise.\nReview\tOwls hoot.\n", "'Resumo'"),
    "a line each.txt": (ABSTRACTS, "one document, or 1,000 with a line each.*--lines"),
    "cut.ris": (files.ris(PAPERS)[:-20], "of its 6 records, 5 are whole"),
    "cut.txt": (files.web_of_science_tagged(PAPERS)[:-40], "cut off"),
    "cut.bib": (files.bibtex(PAPERS)[:-40], "not valid BibTeX"),
    "long.bib": ("@book{a, abstract={%s}}" % ("#" * 50_001), "limit in BibTeX is 50,000"),
    "pubmed.txt": ("PMID- 1234\nTI  - Tides\n", "Export it as RIS"),
    "wide.csv": ("a," * 10_001, "limit is 10,000"),
    "uneven": ({"a.source": "One.\nTwo.\n", "a.target": "One.\n"}, "has 2 lines and a.target has 1"),
    "unlike": ({"1.csv": "text,keywords\nA.,a\n", "2.csv": "text,tags\nB.,b\n"}, "name their columns alike"),
    "two texts.csv": ("id,text,summary\n1,One.,A.\n1,Two.,B.\n", "line 3 repeats the id '1'"),
    "scan.pdf": (files.pdf(), "no text, as a scan"),
    "locked.pdf": (files.pdf("Tides rise.", is_locked=True), "locked with a password"),
    "spoilt.docx": (files.word("Tides.").replace(b"\x14\0\0\0\0\0", b"\x14\0\0\0\x63\0"), "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0", r"Save it as \.docx"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_could_be_misread_is_refused(name, tmp_path):
    content, message = REFUSED[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_documents(save(tmp_path / name, content))


def test_a_bibliography_is_no_summary(tmp_path):
    export = files.scopus(PAPERS, without=["Author Keywords", "EID", "Source title", "Cited by"])
    assert not any(each.summaries for each in read_documents(save(tmp_path / "a.csv", export)))


def test_the_user_says_whether_lines_are_documents(cli, workdir):
    path = save(workdir / "a.txt", ABSTRACTS)
    assert [len(read_documents(path, ReadOptions(lines=each))) for each in (True, False)] == [1000, 1]
    status, _, error = cli("extract", path)
    assert status == 2 and "--lines" in error
    save(path, "Tides rise.\nOwls hoot.\n")
    assert len(cli("extract", path, "--lines", "--json")[1].splitlines()) == 2


@pytest.mark.parametrize(
    "command", [["extract"], ["summarize", "--sentences", "2"]], ids=lambda words: words[0]
)
def test_a_page_gives_what_its_text_gives(command, cli, workdir):
    title, text, _ = PAPERS[1]
    _, expected, _ = cli(*command, save(workdir / "a.txt", f"{title}\n\n{text}"))
    assert expected.strip()
    for name, page in {"a.html": files.html, "a.docx": files.word, "a.pdf": files.pdf}.items():
        assert cli(*command, save(workdir / name, page(title, text)))[1] == expected


def test_each_record_of_an_export_gets_a_summary_whatever_the_file_is_called(cli, workdir):
    lines = cli("summarize", save(workdir / "a.txt", FORMS["scopus.ris"]), "--json")[1].splitlines()
    assert len(lines) == len(PAPERS)


NOTICES = [
    " © 2021 Elsevier B.V. All rights reserved.",
    " Copyright © 2020 John Wiley & Sons, Ltd.",
    " © The Author(s), under exclusive licence to Springer Nature Switzerland AG 2022.",
    " (C) 2019 Elsevier Ltd. All rights reserved.",
    " Crown Copyright © 2018.",
    "© 2020 by the authors. Licensee MDPI, Basel, Switzerland.",
]


@pytest.mark.parametrize("export", [files.scopus, files.web_of_science_tabbed, files.ris, files.bibtex])
def test_an_exports_abstracts_lose_their_copyright_notices(export, workdir):
    papers = [each._replace(text=each.text + notice) for each, notice in zip(PAPERS, NOTICES, strict=True)]
    clean = kb.describe(save(workdir / "clean.txt", export(PAPERS)))
    found = kb.describe(save(workdir / "noticed.txt", export(papers)))
    assert found["Words a document, mean"] == clean["Words a document, mean"]
    assert "copyright notices" in found["Notes"]


@pytest.mark.parametrize(
    ("export", "text"),
    [
        (files.scopus, "We ran it in MATLAB© and in Excel © 2016, on two machines."),
        (files.scopus, "It has two parts. (b) 12 nurses were asked. (c) 2000 patients were seen."),
        (json_lines, "This is no export. © 2021 Elsevier B.V."),
    ],
)
def test_other_text_with_a_copyright_sign_stays(export, text, workdir):
    found = kb.describe(save(workdir / "a.txt", export([Paper("Title", text, ["nurses"])])))
    assert "copyright" not in found.get("Notes", "")
    assert found["Words a document, mean"] >= len(text.split())


def test_a_notice_goes_from_an_abstract_that_lacks_its_last_stop():
    assert without_notice("Tides turn © 2021 Elsevier B.V. All rights reserved.") == "Tides turn"
