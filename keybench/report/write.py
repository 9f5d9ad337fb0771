"""The report's files."""

from pathlib import Path

from keybench.errors import InputError
from keybench.files import write_atomic
from keybench.progress import progress
from keybench.report.bibliography import bibliography
from keybench.report.charts import charts
from keybench.report.comparison import compare
from keybench.report.explorer import explorer
from keybench.report.latex import latex_tables
from keybench.report.markdown import escape, markdown_blocks
from keybench.report.options import ReportOptions
from keybench.report.outline import outline
from keybench.report.page import page
from keybench.report.plots import plot_of, write_plots
from keybench.report.spreadsheets import significance_csv, table_csv
from keybench.runs.results import Results

_FILES = ("table.tex", "table.csv", "significance.csv", "references.bib", "report.md", "report.html")


def _check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. A report needs a folder.")
    taken = [name for name in _FILES if (folder / name).exists()]
    # A run claims these names when it starts. A baseline, which has no config.yaml, doesn't.
    is_run = all((folder / name).exists() for name in ("run.json", "config.yaml"))
    if is_run or len(taken) == len(_FILES):
        return
    if (plots := folder / "plots").exists() and not (plots.is_dir() and not any(plots.iterdir())):
        taken.append("plots")
    if taken:
        raise InputError(f"{folder / taken[0]} would be overwritten. Write the report to another folder.")


def write_report(results: Results, folder: Path, options: ReportOptions) -> None:
    """Write into a run's folder, over an earlier report, or where no file is in the way."""
    _check_free(folder)
    comparisons = compare(results, options)
    blocks = outline(results, comparisons)
    write_atomic(folder / "table.tex", latex_tables(comparisons))
    write_atomic(folder / "table.csv", table_csv(comparisons))
    write_atomic(folder / "significance.csv", significance_csv(comparisons))
    write_atomic(folder / "references.bib", bibliography(comparisons))

    wanted = [chart for comparison in comparisons for chart in charts(comparison)] if options.plots else []
    plots = []
    with progress("Drawing plots", len(wanted)) as advance:
        for chart in wanted:
            plots.append(plot_of(chart))
            advance(1)
    write_plots(plots, folder / "plots")
    images = "".join(f"\n![{escape(plot.caption)}](plots/{plot.stem}.png)\n" for plot in plots)
    write_atomic(folder / "report.md", markdown_blocks(blocks) + (images and f"\n## Plots\n{images}"))
    write_atomic(folder / "report.html", page(blocks, plots, explorer(results, comparisons)))
