"""report.html as a reader meets it. One browser serves the whole file."""

import base64
import csv
import gzip
import io
import json
import re
import shutil
import subprocess

import pytest
from PIL import Image

import keybench as kb
from keybench.cli.main import main
from keybench.report import explorer
from tests.report.browser import reader as open_reader

HOSTILE = "</script><img src=x onerror=\"document.title='owned'\"><!-- {{ 7 * 7 }}"
OUTSIDE = "theirs & <b>co"
PREFIX = "https://archive.example.org/collections/coastal-engineering/volume-12/"
TIDES = "🌊 Tidal turbines draw on ocean currents. A tidal turbine needs a sea wall. Power is tidal."
HEBREW = "אנרגיה סולארית היא מקור חשוב (an abstract that quotes as much English)"
DOCUMENTS = [
    {
        "id": f"{PREFIX}tides",
        "text": TIDES,
        "keyphrases": [
            "tidal turbines",
            "Tidal turbine",
            "ocean currents",
            "sea wall",
            "tidal power",
            "the moon",
        ],
    },
    {"id": f"{PREFIX}hostile", "text": f"Salt marshes. {HOSTILE}", "keyphrases": ["salt marshes", HOSTILE]},
    {"id": f"{PREFIX}hebrew", "text": HEBREW, "keyphrases": ["אנרגיה סולארית"]},
    *(
        {
            "id": f"{PREFIX}{number}",
            "text": f"The sand dunes are near the village v{number}x.",
            "keyphrases": ["sand dunes"],
        }
        for number in range(150)
    ),
]
SENTENCES = [f"Filler sentence number {number} says nothing of any interest at all." for number in range(90)]
ENDING = "The beavers built dams in the valley."
NEWS = [
    {
        "id": "beavers",
        "text": " ".join([*SENTENCES, ENDING]),
        "summaries": ["The beaver builds a dam.", "Floods fell."],
    },
    {"id": "other", "text": "Rain fell all day. It stopped at night.", "summaries": ["It rained."]},
]


def chatty(text):
    return "Here are the keyphrases:\n1. tidal turbine\n2. ocean currents\n3. sand dunes\n4. אנרגיה סולארית"


def a_method_with_a_very_long_name_indeed(text):
    return ["tidal turbines", "sand dunes"] if len(text) % 2 else ["tidal turbines"]


def broken(text):
    raise ValueError("no licence")


def unpacked(folder):
    """All that the page holds, with its compressed parts spelled out."""
    page = (folder / "report.html").read_text("utf-8")
    parts = re.findall(r'<script type="text/plain"[^>]*>([^<]*)</script>', page)
    return page, [json.loads(gzip.decompress(base64.b64decode(part))) for part in parts]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    methods = [chatty, a_method_with_a_very_long_name_indeed, broken, "oracle"]
    theirs = [["sea wall"], [HOSTILE], *[["village"]] * 151]
    settings = {"language": "en", "report": {"plots": False}}
    kb.compare(methods, {"coast": DOCUMENTS}, predictions={OUTSIDE: theirs}, out=root / "a", **settings)
    summaries = {"picker": [f"{SENTENCES[1]}\n{ENDING}", "Rain fell all day."]}
    kb.compare([], {"news": NEWS}, predictions=summaries, out=root / "b", **settings)
    assert (
        main(["report", str(root / "a"), str(root / "b"), "report.plots=true", "--out", str(root / "both")])
        == 0
    )
    return root / "both"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with open_reader(tmp_path_factory.mktemp("downloads")) as opened:
        yield opened


@pytest.fixture
def page(browser, folder):
    browser.open(folder)
    yield browser
    assert browser.errors() == []


def marks(page, selector):
    fields = "[mark.textContent, mark.className, mark.dataset.tags]"
    script = f"return [...document.querySelectorAll(arguments[0])].map((mark) => {fields})"
    return page.js(script, f"{selector} mark")


def test_gold_is_marked_where_it_occurs_and_by_who_found_it(page):
    page.type("#search", f"{PREFIX}tides")
    assert page.text("#text") == TIDES
    assert marks(page, "#text") == [
        ["Tidal turbines", "by-all", "AB"],
        ["ocean currents", "by-some", "A"],
        ["tidal turbine", "by-all", "AB"],
        ["sea wall", "by-none", ""],
    ]
    assert page.texts("#gold li") == [
        "tidal turbines / Tidal turbine found by chatty, a_method_with_a_very_long_name_indeed",
        "ocean currents found by chatty",
        "sea wall missed",
        "tidal power absent: its words occur, but not in a row",
        "the moon absent: none of its words occur",
    ]


def test_each_metric_has_its_own_cutoff_and_marks(page):
    page.type("#search", f"{PREFIX}tides")
    page.click("#all-methods")
    assert page.texts("#metric option") == ["F1@10", "P@10", "R@10", "F1@5", "R-precision"]
    page.type("#search", "v7x")
    assert page.texts("#gold + .answer li")[1:3] == ["ocean currents", "sand dunes"]
    assert "chatty" in page.text("#gold li")
    page.choose("#metric", "R-precision")  # of one gold phrase
    assert page.texts("#gold + .answer li") == ["tidal turbine"]
    assert "chatty" not in page.text("#gold li")


def test_a_users_metric_shows_its_direction_its_scale_and_that_it_counts_no_matches(browser, tmp_path):
    @kb.metric(task="keyphrases", direction="lower")
    def size(document, prediction):
        return len(prediction)

    methods, sets = [chatty, a_method_with_a_very_long_name_indeed], {"d": DOCUMENTS[:1], "e": DOCUMENTS[3:5]}
    kb.compare(methods, sets, metrics=[size, "F1@5", "MAP"], out=tmp_path, report={"plots": False})
    browser.open(tmp_path, "metric=size&show=chatty", width=390)
    assert (browser.chosen("#metric"), browser.text(".answer .score")) == ("size (lower is better)", "4.000")
    assert "counts something else" in browser.text("#gold")
    assert 0 < browser.box(".groups span")["left"] < 300  # on a phone too, a table names its data
    browser.click("th:nth-child(2) button")
    assert browser.text("tbody .name") == "a_method_with_a_very_long_name_indeed"


def test_every_document_can_be_found_by_its_id_or_a_word(page):
    assert "all 153 documents" in page.text("#about")
    for query in ("V149X village", "volume-12/149"):
        page.type("#search", query)
        assert (page.text("#found"), page.text("#document-id")) == ("1 document", f"{PREFIX}149")
    page.type("#search", "walrus")
    assert page.text("#document") == "No document is found."


def test_the_list_goes_on_and_shows_what_tells_long_ids_apart(page):
    page.choose("#order", "as in the data")
    assert page.texts("#documents bdi")[:4] == ["…tides", "…hostile", "…hebrew", "…0"]
    page.click("#more")
    assert len(page.texts("#documents li")) == 153


def test_changing_the_methods_keeps_the_document_and_all_can_show_at_once(page):
    first = page.text("#document-id")
    page.click("#methods input[value=oracle]")
    assert page.text("#document-id") == first
    page.click("#all-methods")
    assert page.text("#document-id") == first
    assert page.texts(".answer h4 bdi")[2:] == [f"{OUTSIDE} (X)", "oracle (O)"]
    assert page.texts("#methods label")[-1].endswith("broken (failed)")
    assert not page.find("#methods input[value=broken]").is_enabled()


def test_a_raw_answer_stands_under_the_phrases_read_from_it(page):
    assert page.texts(".answer pre") == [chatty("")]


def test_back_a_reload_and_a_link_all_give_the_same_view(page, folder):
    def view():
        page.settle()
        return page.chosen("#dataset"), page.text("#document-id"), page.texts("#documents bdi")[0]

    start = view()
    page.choose("#dataset", "news")
    page.click("#documents li:nth-child(2) a")
    link = page.driver.current_url
    page.driver.get("about:blank")
    page.driver.back()
    assert view() == ("news", "other", "beavers")
    page.driver.back()
    page.driver.back()
    page.until(lambda: view() == start)
    page.open(folder, link.partition("#")[2])
    assert view() == ("news", "other", "beavers")
    page.until(lambda: 0 <= page.box("#explorer h2")["top"] < 200)


def test_an_address_that_names_nothing_still_opens(page, folder):
    page.open(folder, "data=no&doc=no&show=no&metric=no&order=no&sort0=99-x&column=no&tested=no&at=no")
    assert "It has no document no." in page.text("#about")
    assert page.texts(".answer")


def test_a_summary_is_marked_in_the_whole_source_and_against_numbered_references(page):
    page.choose("#dataset", "news")
    assert len(page.text("#text")) > 5000
    assert [text for text, *_ in marks(page, "#text")] == [SENTENCES[1], ENDING]
    assert page.texts("#gold ol li") == NEWS[0]["summaries"]
    assert page.texts("#gold mark") == ["builds", "Floods", "fell"]
    assert page.texts(".answer mark") == ["beavers", "dams"]  # and not "The"
    assert page.text(".lacks") == "Lacks: builds, Floods, fell"


def test_one_method_is_not_compared_with_itself(page):
    page.choose("#dataset", "news")
    assert len(page.texts(".answer")) == 1
    assert not page.find("#choice").is_displayed()
    assert not any("gap" in option for option in page.texts("#order option"))


def test_hostile_text_stays_text(page):
    page.click("#all-methods")
    page.type("#search", "onerror")
    assert page.text("#text").endswith(HOSTILE)
    assert HOSTILE in page.texts("#gold bdi")
    assert page.texts("#explorer img, #scores img, main b") == []
    assert page.driver.title.startswith("6 methods on coast and news")


def test_right_to_left_text_runs_from_the_right_and_is_marked(page):
    page.type("#search", "hebrew")
    assert page.find("#text").value_of_css_property("direction") == "rtl"
    assert page.texts("#text mark") == ["אנרגיה סולארית"]
    assert page.box("#text mark")["right"] == pytest.approx(page.box("#text")["right"], abs=2)


def test_on_a_phone_names_stay_beside_the_scores_and_nothing_covers_a_heading(page, folder):
    page.open(folder, width=390)
    assert page.js("return document.documentElement.scrollWidth") <= 390
    assert page.box("tbody td")["right"] <= 390
    assert page.box("figure img")["width"] > 300
    page.js("document.querySelector('.scroll').scrollLeft = 5000")
    name, last = page.box("tbody .name"), page.box("tbody td:last-child")
    assert 0 <= name["left"] < name["right"] <= last["left"] < 390
    for width in (390, 1280):
        page.open(folder, width=width)
        page.click("nav a[href$=plots]")
        page.until(lambda: page.box("#plots h2")["top"] < 200)
        assert page.box("#plots h2")["top"] >= max(0, page.box("nav")["bottom"])


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_print_loses_no_column_and_no_mark(page, tmp_path):
    (tmp_path / "page.pdf").write_bytes(base64.b64decode(page.driver.print_page()))
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "page.pdf", "-"], text=True)
    cells = page.texts(".table:first-of-type :is(td, thead button)")
    assert any(cell.endswith("*") or cell.endswith("~") for cell in cells)
    assert [cell for cell in cells if cell not in text] == []


def test_a_table_is_copied_and_saved_as_latex_csv_and_a_picture(page):
    page.js("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    page.click("[data-copy=tex]")
    assert r"theirs \& \textless{}b\textgreater{}co" in page.js("return copied")
    assert page.download("[data-save=tex]", "coast-scores.tex").decode() == page.js("return copied")
    rows = list(
        csv.DictReader(io.StringIO(page.download("[data-save=csv]", "coast-scores.csv").decode("utf-8-sig")))
    )
    assert float(rows[0]["F1@10 ci_low"]) < float(rows[0]["F1@10"]) < float(rows[0]["F1@10 ci_high"])
    picture = Image.open(io.BytesIO(page.download("[data-save=png]", "coast-scores.png")))
    assert picture.width > 2 * page.box("table")["width"]
    assert picture.convert("L").getextrema()[0] < 60
    assert page.download("figure a:last-child", "scores-coast.pdf").startswith(b"%PDF")
    assert page.download("figure a", "scores-coast.png").startswith(b"\x89PNG")


def test_a_selection_copies_as_one_value_a_cell(page):
    copied = page.js(
        "getSelection().selectAllChildren(document.querySelector('tbody tr')); return `${getSelection()}`"
    )
    _, score, interval, *_ = copied.strip().split("\t")
    assert re.fullmatch(r"\d+\.\d", score)
    assert re.fullmatch(r"\[\d+\.\d, \d+\.\d\]", interval)


def test_headings_stand_over_the_scores_and_show_that_they_sort(page):
    assert page.box("th:nth-child(2) button")["right"] == pytest.approx(
        page.box("tbody .mark")["right"], abs=1
    )
    assert page.js("return getComputedStyle(document.querySelector('th button'), '::after').content") == '"↕"'
    page.click("th:nth-child(2) button")
    assert page.text("tbody .name") == "oracle (O)"
    page.click("th:nth-child(2) button")
    page.driver.refresh()
    page.until(lambda: page.text("tbody .name") == f"{OUTSIDE} (X)")
    assert page.texts(".table:first-of-type tbody .name")[4] == "broken"


def test_each_pair_has_its_p_value_and_every_sign_is_explained(page, folder):
    with (folder / "significance.csv").open(encoding="utf-8") as file:
        tests = [row for row in csv.DictReader(file) if row["metric"] == "F1@5"]
    page.choose("#tested-column", "coast: F1@5")
    assert page.texts("#pairs td:nth-child(4)") == [f"{float(row['p_holm']):.2g}" for row in tests]
    page.choose("#tested-method", "chatty")
    assert len(page.texts("#pairs tbody tr")) == 2
    for words in ("in bold", "CPU s: the processor's seconds", "O: oracle", "X: outside", "no licence"):
        assert words in page.text("#scores")


def test_each_report_has_a_title_of_its_own_and_needs_no_network(folder):
    pages = [(folder.with_name(name) / "report.html").read_text("utf-8") for name in ("b", "both")]
    assert [re.search("<title>(.*)</title>", page)[1] for page in pages] == [
        "picker on news · b · keybench",
        "6 methods on coast and news · both · keybench",
    ]
    assert not re.search("https?://", pages[0])


@pytest.mark.parametrize("text", [False, "phrases"])
def test_a_page_for_restricted_data_holds_none_of_the_text(text, browser, folder, tmp_path):
    kb.load_run(folder).write_report(tmp_path, text=text, plots=False)
    content = json.dumps(unpacked(tmp_path))
    assert not re.search("draw on|are near|Filler|built dams|Floods|Here are", content)
    assert ("ocean currents" in content) == (text == "phrases")
    for dataset in ("coast", "news"):
        browser.open(tmp_path, f"data={dataset}")
        assert "left out" in browser.text("#about")
        assert re.fullmatch(r"\d+\.\d+", browser.text(".answer .score"))
    assert browser.errors() == []


@pytest.mark.parametrize(("limit", "value"), [("MOST_DOCUMENTS", 20), ("MOST_CHARACTERS", 2500)])
def test_a_huge_set_is_sampled_and_the_page_says_so(limit, value, browser, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(explorer, limit, value)
    run = kb.load_run(folder)
    run.results.config["cache"] = False
    run.write_report(tmp_path, plots=False)
    browser.open(tmp_path)
    held = len(browser.texts("#documents li"))
    assert 10 < held < 30
    assert f"holds {held} documents of 153, drawn at random" in browser.text("#about")


@pytest.mark.parametrize(
    "settings",
    [{"protocol": {"match": "approximate"}}, {"protocol": {"stem": False}}, {"protocol": "present"}, {}],
)
def test_the_marks_are_those_that_made_the_score(settings, tmp_path):
    answer = [
        "large tidal turbines",
        "tidal power",
        "ocean current",
        "Tidal turbine",
        "tidal turbines",
        "sea wall",
    ]
    kb.compare(
        [],
        DOCUMENTS[:1],
        predictions={"p": [answer]},
        metrics=["P@4", "P@2", "P@O", "P@M"],
        out=tmp_path,
        report={"plots": False},
        **settings,
    )
    [document] = unpacked(tmp_path)[1][-1]["documents"]
    [view] = document["views"]
    assert len(document["cutoffs"]) == 4
    for (_, cutoff), [score] in zip(document["cutoffs"], document["scores"], strict=True):
        hits = sum(int(place) < cutoff for place in view["hits"][0])
        assert 100 * hits / len(view["lists"][0][:cutoff]) == pytest.approx(score, abs=0.01)


def test_damaged_predictions_cost_only_their_place_in_the_explorer(folder, tmp_path, caplog):
    shutil.copytree(folder, tmp_path / "run")
    (tmp_path / "run/predictions/coast/chatty.jsonl").write_text("{cut off")
    kb.load_run(tmp_path / "run").write_report(plots=False)
    lists = unpacked(tmp_path / "run")[1][-2]["documents"][0]["views"][0]["lists"]
    assert [bool(each) for each in lists] == [False, True, True, True, False]
    assert "can't be read" in caplog.text


@pytest.mark.parametrize("task", ["keyphrases", "summaries"])
def test_gold_without_texts_still_shows_beside_the_answers(task, browser, cli, workdir):
    (workdir / "gold.txt").write_text("tidal turbines;sea wall\n")
    (workdir / "mine.txt").write_text("tidal turbines;the moon<eos>\n")
    assert cli("score", "mine.txt", "--references", "gold.txt", f"task={task}", "--out", "run")[0] == 0
    browser.open(workdir / "run")
    assert "sea wall" in browser.text("#gold")
    assert "tidal" in " ".join(browser.texts(".answer .hit, .answer mark"))
    assert browser.texts(".answer pre") == ["tidal turbines;the moon<eos>"]
    assert (browser.texts("#text"), browser.errors()) == ([], [])


def test_a_folder_of_format_1_still_has_its_documents(browser, request, tmp_path):
    kb.load_run(request.path.parents[1] / "formats/1/run").write_report(tmp_path, plots=False)
    browser.open(tmp_path, "find=coral")
    assert "symbiotic algae" in browser.texts("#text mark")
