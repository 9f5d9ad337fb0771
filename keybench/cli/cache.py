"""keybench cache"""

import argparse

from rich import box
from rich.filesize import decimal
from rich.table import Column, Table

from keybench.api.cache import KINDS, cache_sizes, clear_cache, prune_cache, size_limit
from keybench.cli.output import printable, show
from keybench.errors import InputError
from keybench.files import cache_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        choices=("show", "prune", "clear"),
        default="show",
        help="show the sizes (default), remove the least recently used results, or remove all of a kind",
    )
    parser.add_argument(
        "kinds", nargs="*", metavar="KIND", help=f"to clear: {', '.join(KINDS)} (default: results)"
    )
    parser.add_argument("--to", metavar="SIZE", help="prune to this size, such as 500MB (default: the limit)")
    parser.add_argument("--days", metavar="N", type=float, help="also prune results unused for so many days")


def execute(arguments: argparse.Namespace) -> int:
    if arguments.kinds and arguments.action != "clear":
        raise InputError("Only `keybench cache clear` takes a kind.")
    if (arguments.to, arguments.days) != (None, None) and arguments.action != "prune":
        raise InputError("--to and --days are for `keybench cache prune`.")
    limit = size_limit()
    if arguments.action == "prune":
        show(f"Freed {decimal(prune_cache(arguments.to, arguments.days))}.")
    elif arguments.action == "clear":
        show(f"Freed {decimal(clear_cache(*arguments.kinds))}.")

    sizes = cache_sizes()
    size = Column("size", justify="right", no_wrap=True)
    table = Table("kind", size, "holds", "is removed", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, kind in KINDS.items():
        table.add_row(name, decimal(sizes[name]), kind.holds, kind.goes)
    show(table)
    show(f"\n{decimal(sum(sizes.values()))} in {printable(str(cache_folder()))} (KEYBENCH_CACHE).")
    show(f"The limit for results is {decimal(limit)} (KEYBENCH_CACHE_LIMIT).")
    return 0
