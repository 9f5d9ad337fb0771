import html
import json
import re
import shutil
import subprocess

import pytest

from keybench.errors import InputError
from keybench.report.comparison import compare
from keybench.report.explorer import explorer
from keybench.report.options import ReportOptions
from keybench.report.write import write_report
from keybench.runs.examples import Example
from tests.report.runs import run_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
NAME = "a_b & <i>50%</i>"
TEXT = "Tides </script><!-- <img src=x> follow the moon."

# Acts as a reader would, and leaves what it saw in the page.
READER = """<script>
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const choose = (id, value) => { byId(id).value = value; byId(id).dispatchEvent(new Event("change")); };
const sorted = (place) => {
  document.querySelectorAll("table")[0].querySelectorAll("thead button")[place].click();
  return [...document.querySelector("tbody").rows].map((row) => row.cells[0].textContent);
};
addEventListener("load", () => {
  const seen = { sorted: [sorted(1), sorted(1), sorted(0)], documents: texts("#documents option") };
  seen.text = byId("text").textContent;
  seen.hits = texts("#first-output .hit");
  seen.misses = texts("#second-output .miss");
  seen.gold = texts("#gold li");
  choose("second", 2);
  seen.resorted = texts("#documents option");
  choose("dataset", 1);
  seen.marked = texts("#first-output mark");
  seen.images = [...document.images].map((image) => image.naturalWidth > 0);
  document.body.textContent = JSON.stringify(seen);
});
</script>"""


def add_predictions(results, folder, field, outputs):
    for number, cell in enumerate(results.cells):
        if cell.method in outputs:
            cell.predictions = folder / f"{field}{number}.jsonl"
            lines = [
                json.dumps({"id": f"d{at}", field: output}) for at, output in enumerate(outputs[cell.method])
            ]
            cell.predictions.write_text("\n".join(lines))


def tides(folder, **facts):
    results = run_of(
        {"tides": {NAME: [0.8, 0.9], "bad": "ValueError", "low": [0.0, 0.19], "mid": [0.4, 0.1]}}, **facts
    )
    results.examples["tides"] = [
        Example("d0", "Rocks.", [["rock"]]),
        Example("d1", TEXT, [["tide"], ["moon", "luna"]]),
    ]
    first = [["rock"], ["Tides", "tide", "luna", "moon", "high tide"]]
    add_predictions(
        results,
        folder,
        "keyphrases",
        {NAME: first, "mid": [[], ["<b>sun</b>", "moon"]], "low": [[], ["high tide"]]},
    )
    return results


def marked(results, method):
    [dataset] = explorer(results, compare(results, ReportOptions()))
    [document] = (each for each in dataset["documents"] if each["id"] == "d1")
    return [
        (document["pieces"][piece], gold)
        for piece, gold in document["outputs"][dataset["methods"].index(method)]
    ]


def test_hits_are_counted_as_the_metric_counts_them(tmp_path):
    assert marked(tides(tmp_path), NAME) == [("Tides", 0), ("luna", 1), ("moon", -1), ("high tide", -1)]
    assert marked(tides(tmp_path, metrics=["F1@1"]), NAME) == [("Tides", 0)]
    assert marked(tides(tmp_path, protocol_fields={"stem": False}), NAME)[:2] == [("Tides", -1), ("tide", 0)]
    assert marked(tides(tmp_path, protocol_fields={"match": "approximate"}), "low") == [("high tide", 0)]


def test_damaged_predictions_cost_only_their_place_in_the_explorer(tmp_path, caplog):
    results = tides(tmp_path)
    results.cells[-1].predictions.write_text("{cut off")
    assert marked(results, "low") == [("high tide", -1)]
    assert "can't be read" in caplog.text


def test_the_page_stays_small_however_much_was_predicted(tmp_path):
    methods = {f"m{number}": [number / 100] * 100 for number in range(25)}
    results = run_of({"d": methods}, metrics=["ROUGE-1-F"])
    results.examples["d"] = [Example(f"d{at}", "word " * 9000, ["gold " * 900]) for at in range(100)]
    add_predictions(results, tmp_path, "summary", {name: [f"{name} " * 1500] * 100 for name in methods})
    write_report(results, tmp_path, ReportOptions(plots=False))
    assert 1e6 < (tmp_path / "report.html").stat().st_size < 2e6


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_works_offline_in_chromium(tmp_path):
    results, news = tides(tmp_path), run_of({"news": {"lead": [0.5]}}, metrics=["ROUGE-1-F"])
    add_predictions(news, tmp_path, "summary", {"lead": ["Dogs bark.\n今天好"]})
    for field in "datasets", "cells", "scores":
        getattr(results, field).extend(getattr(news, field))
    results.counts |= news.counts
    results.examples["news"] = [Example("d0", "Dogs bark.", ["dogs sleep 今日"])]
    write_report(results, tmp_path, ReportOptions())
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r"https?://", page)
    alone = tmp_path / "elsewhere" / "page.html"
    alone.parent.mkdir()
    alone.write_text(page.replace("</body>", READER + "</body>"), "utf-8")

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        f"--user-data-dir={tmp_path / 'profile'}",
        *offline,
    ]
    dom = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", alone.as_uri()], capture_output=True, check=True, timeout=120
    )
    assert json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom.stdout.decode(), re.DOTALL)[1])) == {
        "sorted": [[NAME, "mid", "low", "bad"], ["low", "mid", NAME, "bad"], [NAME, "bad", "low", "mid"]],
        "documents": ["A 90.0 · B 10.0 · d1", "A 80.0 · B 40.0 · d0"],
        "text": TEXT,
        "hits": ["Tides", "luna"],
        "misses": ["<b>sun</b>"],
        "gold": ["tideA", "moon / lunaAB"],
        "resorted": ["A 80.0 · B 0.0 · d0", "A 90.0 · B 19.0 · d1"],
        "marked": ["Dogs", "今"],
        "images": [True] * 3,
    }


def test_a_report_replaces_an_earlier_one_but_no_file_of_the_users(tmp_path):
    results, options = run_of({"d": {"one": [0.1, 0.2]}}), ReportOptions(plots=False)
    for _ in range(2):
        write_report(results, tmp_path / "report", options)
    (tmp_path / "references.bib").write_text("mine")
    with pytest.raises(InputError, match=r"references\.bib would be overwritten"):
        write_report(results, tmp_path, options)
    assert (tmp_path / "references.bib").read_text() == "mine"
