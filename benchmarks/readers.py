"""Users' files: the time to read 5,000 abstracts beside a library that only parses them, and what PDFs keep.

The PDFs need pdflatex.
"""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import bibtexparser
import pandas as pd
import rispy
from pylatexenc.latexencode import unicode_to_latex

import keybench as kb
from benchmarks.timing import timed
from keybench.data.catalog.named_sets import load_documents
from keybench.data.keyword_lines import without_keyword_line
from keybench.data.model import Document
from keybench.data.read.user import read_documents
from tests.data import real_files as files

COPIES = 5
PAPERS = 12
# The preamble and class options of each style. TeX's default fonts have ligatures and no accented letters.
STYLES = (
    ("10pt", r"\pagestyle{myheadings}\markright{Proceedings of the Workshop on Things}"),
    ("11pt", r"\usepackage[T1]{fontenc}"),
    (
        "10pt,a4paper",
        r"\usepackage[margin=2cm]{geometry}\renewcommand{\familydefault}{\sfdefault}\pagestyle{headings}",
    ),
)


def measure() -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _reading(Path(folder))
        yield _typeset(Path(folder))


def _reading(folder: Path) -> Iterator[dict[str, Any]]:
    abstracts = list(load_documents("kp20k_sample"))
    papers = [
        files.Paper(
            f"{copy} {number} {each.title}".translate(dict.fromkeys(b"{}\\")),
            each.sources[0].translate(dict.fromkeys(b"{}\\")),
            [phrase for phrase, *_ in each.keyphrases or () if phrase.replace(" ", "").isalnum()] or ["none"],
        )
        for copy in range(COPIES)
        for number, each in enumerate(abstracts)
    ]
    forms: dict[str, tuple[str, str, Callable[[Path], Any]]] = {
        "papers.jsonl": (files.json_lines(papers), "pandas", partial(pd.read_json, lines=True)),
        "scopus.csv": (files.scopus(papers), "pandas", pd.read_csv),
        "papers.ris": (files.ris(papers), "rispy", rispy.load),
        "papers.bib": (files.bibtex(papers, "; "), "bibtexparser", bibtexparser.parse_file),
    }
    for name, (content, peer, parse) in forms.items():
        path = folder / name
        path.write_text(content, "utf-8")
        seconds, documents = timed(partial(read_documents, path), 2)
        assert len(documents) == len(papers)
        yield {
            "work": f"Read {name}",
            "ours_s": seconds,
            "peer": peer,
            "peer_s": timed(partial(parse, path), 2)[0],
        }
    yield {
        "work": "Find keyword lists",
        "ours_s": timed(lambda: list(map(without_keyword_line, documents)))[0],
    }


def _typeset(folder: Path) -> dict[str, Any]:
    seconds, kept = 0.0, []
    for number, paper in enumerate(islice(load_documents("nus"), 100, 100 + PAPERS)):
        (folder / "paper.tex").write_text(_latex(paper, *STYLES[number % len(STYLES)]), "utf-8")
        subprocess.run(["pdflatex", "-interaction=batchmode", "paper"], cwd=folder, capture_output=True)
        spent, (read,) = timed(partial(read_documents, folder / "paper.pdf"), 1)
        source = "\n\n".join(
            [paper.title, *(f"{heading.title()}\n\n{text}" for heading, text in paper.sections)]
        )
        expected, found = (
            {each.text.lower() for each in kb.extract(text)[0]} for text in (source, read.text)
        )
        seconds += spent
        kept.append(len(expected & found))
    return {"work": f"Read {PAPERS} two-column PDFs", "ours_s": seconds, "quality": f"of 10 phrases: {kept}"}


def _latex(paper: Document, options: str, preamble: str) -> str:
    escaped = partial(unicode_to_latex, unknown_char_policy="ignore", unknown_char_warning=False)
    sections = "".join(
        f"\\section{{{escaped(heading.title())}}}\n{escaped(text)}\n" for heading, text in paper.sections
    )
    return (
        f"\\documentclass[twocolumn,{options}]{{article}}{preamble}\\sloppy\\title{{{escaped(paper.title)}}}"
        f"\\author{{}}\\date{{}}\\begin{{document}}\\maketitle\n{sections}\\end{{document}}"
    )
