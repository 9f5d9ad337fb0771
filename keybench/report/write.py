"""The report's files."""

from pathlib import Path

from keybench.errors import InputError
from keybench.files import write_atomic
from keybench.progress import progress
from keybench.report.bibliography import bibliography
from keybench.report.charts import charts
from keybench.report.comparison import Report
from keybench.report.latex import latex
from keybench.report.markdown import escape, markdown_blocks
from keybench.report.outline import outline
from keybench.report.page import page
from keybench.report.plots import Plot, plot_of, write_plots
from keybench.report.spreadsheets import significance_csv, slices_csv, table_csv
from keybench.report.sweep_charts import sweep_charts
from keybench.runs.folder import REPORT_FILES

_OPTIONAL = ("slices.csv", "plots")


def _is_taken(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() and path.name == "plots" else path.exists()


def _check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. A report needs a folder.")
    taken = [name for name in REPORT_FILES if _is_taken(folder / name)]
    # A run claims these names when it starts. A baseline, which has no config.yaml, doesn't.
    is_run = all((folder / name).exists() for name in ("run.json", "config.yaml"))
    is_report = {*taken, *_OPTIONAL} == {*REPORT_FILES}
    if taken and not (is_run or is_report):
        raise InputError(f"{folder / taken[0]} would be overwritten. Write the report to another folder.")


def _plots(report: Report) -> list[Plot]:
    comparisons = report.comparisons if report.options.plots else []
    wanted = [chart for each in comparisons for make in (charts, sweep_charts) for chart in make(each)]
    plots = []
    with progress("Drawing plots", len(wanted)) as advance:
        for chart in wanted:
            plots.append(plot_of(chart, report.cache))
            advance(1)
    return plots


def _write_slices(report: Report, path: Path) -> None:
    """Without break-downs, an earlier report's go. A user's own file of that name stays."""
    text = slices_csv(report)
    if report.options.breakdowns:
        write_atomic(path, text)
    elif path.is_file() and path.read_bytes().startswith(text.encode()):
        path.unlink()


def write_report(report: Report, folder: Path) -> None:
    """Write into a run's folder, over an earlier report, or where no file is in the way."""
    _check_free(folder)
    write_atomic(folder / "table.tex", latex(report))
    write_atomic(folder / "table.csv", table_csv(report))
    write_atomic(folder / "significance.csv", significance_csv(report))
    write_atomic(folder / "references.bib", bibliography(report))
    _write_slices(report, folder / "slices.csv")
    blocks, plots = outline(report), _plots(report)
    write_plots(plots, folder / "plots")
    images = "".join(f"\n![{escape(plot.caption)}](plots/{plot.stem}.png)\n" for plot in plots)
    write_atomic(folder / "report.md", markdown_blocks(blocks) + (images and f"\n## Plots\n{images}"))
    write_atomic(folder / "report.html", page(report, blocks, plots, folder.resolve().name))
