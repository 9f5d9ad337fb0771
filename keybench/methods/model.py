"""A fitted method that can be saved, and used on new text."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.files import write_atomic
from keybench.methods.base import Method
from keybench.methods.registry import create_method, name_of
from keybench.methods.state import State
from keybench.parameters import configure, marked, plain
from keybench.plugins import is_reference
from keybench.redaction import is_secret, redacted
from keybench.text.analysis import Analyzer

FORMAT_VERSION = 1
_HEADER = "keybench.model"


@dataclass(frozen=True, repr=False)
class Model:
    method: Method
    state: State
    analyzer: Analyzer
    budget: Budget  # that it was trained for

    def __repr__(self) -> str:
        return f"<Model {type(self.method).__name__} for {self.method.task}, language {self.analyzer.language!r}>"

    def check_fits(self, changed: Method) -> None:
        """Refuse a variant of the method that would have learned something else."""
        free, trained = marked(self.method, "adjustable"), plain(self.method)
        for name, value in plain(changed).items():
            if name not in free and not is_secret(name) and value != trained[name]:
                raise InputError(
                    f"{name} was fixed when the model was trained: to change it, train again. "
                    f"This model lets you set: {', '.join(free) or '(nothing)'}."
                )

    def save(self, path: str | PathLike[str]) -> None:
        """Write an .npz file of arrays and JSON. Loading it never runs code, so the method must be a built-in one."""
        name = saved_name(self.method)
        header = {
            "format_version": FORMAT_VERSION,
            "method": name,
            "task": self.method.task,
            "parameters": _storable(self.method, plain(self.method)),
            "analyzer": plain(self.analyzer),
            "budget": list(self.budget),
            "entries": sorted(self.state),
        }
        write_atomic(Path(path), State({**self.state, _HEADER: header}).to_bytes())


def saved_name(method: Method) -> str:
    if (name := name_of(method)) is None:
        raise InputError(
            "Only built-in and installed methods can be saved: a model file never names code to run."
        )
    return name


def _storable(method: Method, parameters: dict[str, Any]) -> dict[str, Any]:
    """Without secrets and addresses, which whoever uses the model gives again."""
    trusted = marked(method, "trusted")
    return {
        name: value
        for name, value in parameters.items()
        if name not in trusted and redacted(value, name) == value
    }


def load_model(path: str | PathLike[str]) -> Model:
    try:
        state = State.from_bytes(Path(path).read_bytes())
        header = state.pop(_HEADER)
        if header["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {header['format_version']}; "
                f"this keybench reads {FORMAT_VERSION}. Upgrade keybench."
            )
        if sorted(state) != header["entries"]:
            raise KeyError("entries")
        if is_reference(header["method"]) or not isinstance(header["method"], str):
            raise KeyError("method")
        method = create_method(header["task"], header["method"])
        method = create_method(header["task"], method, _storable(method, header["parameters"]))
        return Model(
            method, state, configure(Analyzer(), header["analyzer"], "analyzer"), Budget(*header["budget"])
        )
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"The model {path} can't be read: {error.strerror or error}.") from error
    except Exception as error:  # NumPy and zipfile raise many kinds on damaged bytes
        raise InputError(
            f"{path} is not a keybench model, or is damaged. `keybench train` writes one."
        ) from error
