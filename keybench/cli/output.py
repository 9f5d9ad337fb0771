"""Results go to standard output; progress and warnings go to standard error."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from keybench import progress
from keybench.redaction import without_secrets
from keybench.report.controls import visible

_PIPED_WIDTH = 160


def printable(text: str) -> str:
    """Users' text without what a terminal would take for commands."""
    return visible(text, keep="\t\n")


@contextmanager
def closed_pipe_ignored() -> Iterator[None]:
    """As in `keybench check ... | head`: the output ends there, and the work and its exit status don't."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show(renderable: Any) -> None:
    from rich.console import Console

    console = Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _PIPED_WIDTH
    )
    with console.capture() as captured:  # Rich itself would exit with status 1 at a closed pipe
        console.print(renderable)
    with closed_pipe_ignored():
        sys.stdout.write(captured.get())


def complain(message: str) -> None:
    with suppress(BrokenPipeError):
        print(printable(without_secrets(message)), file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(("warning: " if record.levelno >= logging.WARNING else "") + self.format(record))


class _Bars:
    """Nested bars in one display, which vanishes with the outermost."""

    def __init__(self) -> None:
        self._live: Any = None

    @contextmanager
    def __call__(self, label: str, total: float | None) -> Iterator[progress.Advance]:
        from rich import progress as bars
        from rich.console import Console

        with ExitStack() as stack:
            if self._live is None:
                columns = (
                    bars.TextColumn("{task.description}", markup=False),
                    bars.BarColumn(),
                    bars.TaskProgressColumn(),
                    bars.TimeElapsedColumn(),
                )
                self._live = stack.enter_context(
                    bars.Progress(
                        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
                    )
                )
                stack.callback(setattr, self, "_live", None)
            live = self._live
            task = live.add_task(printable(label), total=total)
            stack.callback(live.remove_task, task)
            yield lambda steps: live.advance(task, steps)


@contextmanager
def showing_progress(level: int) -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe gets UTF-8 whatever the locale
        sys.stdout.reconfigure(
            encoding=sys.stdout.encoding if sys.stdout.isatty() else "utf-8", errors="backslashreplace"
        )
    logger, notices = logging.getLogger("keybench"), _Notices()
    with ExitStack() as stack:
        stack.callback(logger.setLevel, logger.level)
        stack.callback(setattr, logger, "propagate", logger.propagate)
        stack.callback(logger.removeHandler, notices)
        logger.setLevel(level)
        logger.propagate = False
        logger.addHandler(notices)
        if sys.stderr.isatty():
            stack.callback(progress.display.reset, progress.display.set(_Bars()))
        yield
