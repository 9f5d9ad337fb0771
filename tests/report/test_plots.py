import io
from itertools import combinations

import pytest
from matplotlib import font_manager
from matplotlib.text import Text
from PIL import Image

from keybench.report import canvas, drawing
from keybench.report.cache import cached
from keybench.report.charts import charts
from keybench.report.plots import plot_of
from keybench.report.sweep_charts import sweep_charts
from keybench.report.write import write_report
from keybench.runs.merge import merge
from tests.report.runs import noisy, reported, run_of


def charts_of(results):
    comparisons = reported(results).comparisons
    return {
        chart.name: chart for each in comparisons for make in (charts, sweep_charts) for chart in make(each)
    }


def swept(window, damping=0.85, seed=0):
    cells = {
        "m": {
            "name": "singlerank",
            "parameters": {"window": window, "damping": damping},
            "identity": {"seed": seed},
        }
    }
    return run_of({"d": {"m": [window / 100, damping - seed / 10]}}, cells=cells, seed=seed)


@pytest.fixture(scope="module")
def large():
    values = {
        f"dataset{data}": {
            f"method_number_{number}": noisy(0.2 + 0.006 * number, 99 * data + number, 8)
            for number in range(25)
        }
        for data in range(12)
    }
    return charts_of(run_of(values, metrics=["F1@5", "F1@10"]))


@pytest.mark.parametrize(
    "name",
    [
        "scores-dataset0",
        "f1-by-k-dataset0",
        "time-dataset0",
        "heat-map-keyphrases",
        "critical-difference-keyphrases",
    ],
)
def test_25_methods_are_all_named_and_no_label_overlaps_or_is_cut(name, large):
    chart, boxes = large[name], []

    def measured():
        plot = getattr(drawing, chart.kind)(**chart.arguments)
        figure = plot.figure
        figure.draw_without_rendering()
        texts = [*plot.texts, *figure.texts, plot.xaxis.label, plot.yaxis.label]
        boxes.extend((text, Text.get_window_extent(text), figure.bbox) for text in texts if text.get_text())
        return plot

    png, pdf = canvas.render(measured, "")
    assert {f"method_number_{number}" for number in range(25)} <= {text.get_text() for text, *_ in boxes}
    assert all(page.contains(box.x0, box.y0) and page.contains(box.x1, box.y1) for _, box, page in boxes)
    level = [box.padded(-1) for text, box, _ in boxes if text.get_rotation() != 45]
    assert not any(one.overlaps(other) for one, other in combinations(level, 2))
    picture = Image.open(io.BytesIO(png))
    assert picture.width / picture.info["dpi"][0] < (4.8 if "heat" in name else 3.4)  # inches
    assert pdf.startswith(b"%PDF")


def test_a_sweep_is_plotted_against_the_parameter_that_varies():
    chart = charts_of(merge([swept(10), swept(2), swept(5)]))["sweep-keyphrases-singlerank-window"]
    assert chart.arguments["ticks"] == [[0, "2"], [1, "5"], [2, "10"]]
    assert [point[1] for point in chart.arguments["series"]["d"]] == pytest.approx([43.5, 45, 47.5])
    assert plot_of(chart).png.startswith(b"\x89PNG")


def test_a_users_own_class_gets_a_sweep_plot_too():
    runs = [swept(2), swept(5)]
    for run in runs:
        for cell in run.cells:
            cell.name = None
    assert "sweep-keyphrases-m-window" in charts_of(merge(runs))


def test_a_sweep_has_a_line_for_each_setting_of_the_rest():
    grid = [
        swept(window, damping, seed) for window in (2, 5) for damping, seed in [(0.5, 0), (0.9, 0), (0.9, 1)]
    ]
    assert list(charts_of(merge(grid))["sweep-keyphrases-singlerank-window"].arguments["series"]) == [
        "d, damping=0.5, seed=0",
        "d, damping=0.9, seed=0",
        "d, damping=0.9, seed=1",
    ]


def test_bars_join_the_longest_runs_of_ranks_within_the_critical_difference():
    assert drawing.alike_groups([1, 1.5, 2.2, 2.4, 5], 1) == [(0, 1), (1, 3)]


def test_labels_move_apart_as_little_as_they_can():
    assert canvas.spread([1, 5, 5, 10, 10], 1, 0, 10) == [1, 4.5, 5.5, 9, 10]


def test_a_repeated_plot_comes_from_the_cache_and_a_changed_one_does_not(monkeypatch):
    def plot(value):
        return plot_of(charts_of(run_of({"d": {"$a_b^$ \\x": [value]}}))["scores-d"], cached())

    first = plot(0.25)
    monkeypatch.setattr(canvas, "render", lambda *_: (b"drawn", b"anew"))
    assert plot(0.25) == first
    assert plot(0.26).png == b"drawn"


def test_a_plot_has_the_same_bytes_every_time():
    chart = charts_of(run_of({"d": {"a": [0.1, 0.3]}}))["scores-d"]
    assert plot_of(chart) == plot_of(chart)


def test_stale_plots_go_and_the_users_own_stay(tmp_path):
    write_report(reported(run_of({"old": {"a": [0.1]}})), tmp_path)
    (tmp_path / "plots" / "scores-mine.png").write_text("mine")
    write_report(reported(run_of({"../New": {"a": [0.1]}})), tmp_path)
    [new] = (tmp_path / "plots").glob("scores-new-*.png")
    assert {path.name for path in (tmp_path / "plots").glob("*.p??")} == {
        "scores-mine.png",
        new.name,
        f"{new.stem}.pdf",
    }
    assert f"(plots/{new.name})" in (tmp_path / "report.md").read_text()
    write_report(reported(run_of({"old": {"a": [0.1]}}), plots=False), tmp_path)
    assert [path.name for path in (tmp_path / "plots").iterdir()] == ["scores-mine.png"]


@pytest.mark.skipif(
    not any("CJK" in font.name for font in font_manager.fontManager.ttflist),
    reason="needs a CJK font, such as Noto's",
)
def test_chinese_and_japanese_labels_use_a_font_that_has_them(caplog):
    plot = plot_of(charts_of(run_of({"新闻": {"关键词": [0.1], "キーワード": [0.2]}}))["scores-新闻"])
    assert b"CJK" in plot.pdf
    assert b"LastResort" not in plot.pdf
    assert not caplog.records
