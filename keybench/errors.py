"""Errors that the user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class InputError(ValueError):
    """Bad usage or input. The message names the place and the cure; the command exits with status 2."""


class DocumentRefused(InputError):
    """A method can't take one document of a batch. The caller finds out which, and names it."""


class SetupError(InputError):
    """It would recur for every document, so none is blamed or skipped for it."""


def unknown_name(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one."""
    choices = sorted(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices) or '(none)'}.")


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Stop with the install command unless `module`, which the extra brings, is installed."""
    if find_spec(module) is None:
        raise SetupError(
            f'{purpose} needs the extra {extra!r}. In keybench\'s folder, run: pip install ".[{extra}]"'
        )


def name_some(names: Iterable[object], most: int = 5) -> str:
    """The first few names, for a message."""
    listed = list(names)
    shown = ", ".join(map(repr, listed[:most]))
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most} more"


def described(error: BaseException) -> str:
    """Our own messages stand alone; any other needs its type."""
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
