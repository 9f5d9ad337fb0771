"""A run's tables, plots and page."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keybench.parameters import configure
from keybench.report.comparison import Report, check_outline, report_of
from keybench.report.option_checks import saved_options
from keybench.report.options import ReportOptions
from keybench.runs.results import Results

if TYPE_CHECKING:
    from pandas import DataFrame


def check_report(values: Mapping[str, Any], outline: Results | None = None) -> None:
    """Refuse bad `report.*` settings before any work: their types, and with the run's outline, their names."""
    options = configure(ReportOptions(), values, "report")
    if outline is not None:
        check_outline(outline, options)


class Reportable:
    """The methods' keywords are the `report.*` settings, on top of the run's own."""

    def __init__(self, results: Results, folder: Path) -> None:
        self.results, self.folder = results, folder

    def options(self, **changes: Any) -> ReportOptions:
        return configure(saved_options(self.results), changes, "report")

    @cached_property
    def _usual_report(self) -> Report:
        return report_of(self.results, self.options())

    def _report(self, changes: Mapping[str, Any]) -> Report:
        return report_of(self.results, self.options(**changes)) if changes else self._usual_report

    def to_latex(self, **options: Any) -> str:
        from keybench.report.latex import latex

        return latex(self._report(options))

    def to_markdown(self, **options: Any) -> str:
        from keybench.report.markdown import markdown

        return markdown(self._report(options))

    def for_terminal(self, **options: Any) -> Any:
        """The tables, for Rich to print."""
        from keybench.report.terminal import terminal

        return terminal(self._report(options))

    def slices(self, *by: str) -> "DataFrame":
        """The rows of slices.csv, for the break-downs that `report.by` would name."""
        from pandas import DataFrame

        from keybench.report.spreadsheets import SLICE_FIELDS, slice_rows

        return DataFrame(slice_rows(self._report({"by": by} if by else {})), columns=list(SLICE_FIELDS))

    def write_report(self, folder: str | PathLike[str] | None = None, **options: Any) -> None:
        """Write the tables, plots and HTML page, by default into the run's own folder."""
        from keybench.report.write import write_report

        write_report(self._report(options), Path(folder or self.folder))
