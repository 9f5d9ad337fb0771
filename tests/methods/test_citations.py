"""Every BibTeX entry that a report can cite."""

import re
import shutil
import subprocess
from collections import defaultdict

import pytest

from keybench.files import PACKAGE, bundled

ENTRY = re.compile(r"^( *)@\w+\{(?P<key>[^,]+),$.*?^\1\}$", re.MULTILINE | re.DOTALL)
TITLE = re.compile(r"^ *title = (.*)", re.MULTILINE)
PAPER = r"\documentclass{article}\begin{document}\nocite{*}\bibliographystyle{plain}\bibliography{all}\end{document}"


@pytest.fixture(scope="module")
def entries():
    files = [*PACKAGE.rglob("*.bib"), *PACKAGE.rglob("*.yaml"), *bundled("datasets").glob("*.yaml")]
    found = [entry for file in files for entry in ENTRY.finditer(file.read_text("utf-8"))]
    assert (
        len(found) == sum(len(re.findall(r"(?m)^ *@\w+\{", file.read_text("utf-8"))) for file in files) > 50
    )
    return [(entry["key"], entry[0]) for entry in found]


def test_each_work_has_one_key_and_each_key_one_work(entries):
    keys, titles = defaultdict(set), defaultdict(set)
    for key, entry in entries:
        title = re.sub(r"\W", "", TITLE.search(entry)[1]).lower()
        keys[title].add(key)
        titles[key].add(title)
    assert [several for several in (*keys.values(), *titles.values()) if len(several) > 1] == []


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="needs pdflatex and bibtex"
)
def test_all_entries_compile_under_pdflatex_without_a_warning_from_bibtex(entries, tmp_path):
    (tmp_path / "all.bib").write_text("\n".join(dict(entries).values()), "utf-8")
    (tmp_path / "paper.tex").write_text(PAPER)
    latex = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper"]
    for command in latex, ["bibtex", "paper"], latex:
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert (result.returncode, "Warning--" in result.stdout) == (0, False), result.stdout[-2000:]
    assert (tmp_path / "paper.bbl").read_text("utf-8").count(r"\bibitem") == len(dict(entries))
