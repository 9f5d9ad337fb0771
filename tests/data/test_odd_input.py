"""Whatever a cell or a file holds, it is read or refused, and never crashes or hangs a reader."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keybench.data.read.user import documents_from_records, read_documents
from keybench.errors import InputError
from tests.helpers import save

PIECES = [*" \t\n,;|\"'[](){}<>\\$%=:1é字", "text", "keywords", "id", "target", "NA", "<eos>", "c(", "null"]
STARTS = {
    "a.csv": "text,keywords\n",
    "a.tsv": "",
    "a.txt": "",
    "a.jsonl": '{"text": ',
    "a.json": "",
    "a.ris": "TY  - JOUR\nAB  - ",
    "wos.txt": "FN Web of Science\nVR 1.0\nPT J\nAB ",
    "a.bib": "@article{a, abstract = {",
    "a.html": "<html>",
}
ENDS = {"a.jsonl": "}", "a.ris": "\nER  - \n", "wos.txt": "\nER\n", "a.bib": "}}"}
ODD = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def read_everywhere(text, folder):
    for name, start in STARTS.items():
        with suppress(InputError):
            assert read_documents(save(folder / name, start + text + ENDS.get(name, "")))
    for column in ("keywords", "target", "summary"):
        with suppress(InputError):
            (document,) = documents_from_records([{"source": f"The tide rises. {text}", column: text}])
            assert all(phrase.strip() for forms in document.keyphrases or () for phrase in forms)


@given(ODD)
def test_any_mix_of_marks_is_read_or_refused(tmp_path_factory, text):
    read_everywhere(text, tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("mark", [*' #("[<', "1,"])
def test_a_long_run_of_one_mark_is_no_trouble(mark, tmp_path):
    read_everywhere(f"tide; {mark * 100_000} end", tmp_path)
