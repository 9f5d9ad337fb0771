"""The plots' files. matplotlib is imported only for a plot that isn't in the cache."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from keybench.files import write_atomic
from keybench.report.cache import Cache, uncached
from keybench.report.charts import Chart

_LIST = ".written"  # the files that are ours to remove


class Plot(NamedTuple):
    stem: str
    caption: str
    png: bytes
    pdf: bytes


@cache
def _matplotlib_version() -> bytes:
    return version("matplotlib").encode()


def _installed_fonts() -> bytes:
    from matplotlib.font_manager import fontManager

    return "\n".join(sorted(font.fname for font in fontManager.ttflist)).encode()


def _stem(name: str) -> str:
    """A name that LaTeX, links and every file system take, and that differs for different names."""
    safe = re.sub(r"\W+", "-", name.lower()).strip("-")[:60]
    return name if safe == name else f"{safe}-{sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def plot_of(chart: Chart, keep: Cache = uncached) -> Plot:
    text = json.dumps([chart.kind, chart.arguments], ensure_ascii=False)

    def draw() -> bytes:
        from keybench.report import canvas, drawing

        png, pdf = canvas.render(lambda: getattr(drawing, chart.kind)(**chart.arguments), text)
        return len(png).to_bytes(4) + png + pdf

    both = keep([text.encode(), _matplotlib_version(), b"" if text.isascii() else _installed_fonts()], draw)
    middle = 4 + int.from_bytes(both[:4])
    return Plot(_stem(chart.name), chart.caption, both[4:middle], both[middle:])


def write_plots(plots: Sequence[Plot], folder: Path) -> None:
    """Write the plots, and remove those of an earlier report. The user's own files stay."""
    files = {
        f"{plot.stem}.{kind}": content
        for plot in plots
        for kind, content in (("png", plot.png), ("pdf", plot.pdf))
    }
    with suppress(FileNotFoundError):
        stale = {*(folder / _LIST).read_text("utf-8", "replace").splitlines(), _LIST} - {*files}
        for path in list(folder.iterdir()):
            if path.name in stale:
                path.unlink()
    if files:
        write_atomic(folder / _LIST, "\n".join(files))
    for name, content in files.items():
        write_atomic(folder / name, content)
