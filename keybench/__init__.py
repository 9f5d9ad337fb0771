"""Compare keyphrase extraction and summarization methods."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keybench.version import VERSION

if TYPE_CHECKING:
    from keybench.api.runs import Run, compare, load_run
    from keybench.api.texts import analyze, extract, fit, summarize
    from keybench.errors import InputError
    from keybench.methods.base import Keyphrase
    from keybench.methods.keyphrase.shared.base import KeyphraseMethod
    from keybench.methods.keyphrase.shared.selection import CandidateSelection
    from keybench.methods.model import Model, load_model
    from keybench.methods.state import State
    from keybench.methods.summary.shared.base import SentenceRanker
    from keybench.metrics.rouge.table import rouge_table as rouge
    from keybench.text.corpus import Corpus

__version__ = VERSION
__all__ = [
    "CandidateSelection",
    "Corpus",
    "InputError",
    "Keyphrase",
    "KeyphraseMethod",
    "Model",
    "Run",
    "SentenceRanker",
    "State",
    "analyze",
    "compare",
    "extract",
    "fit",
    "load_model",
    "load_run",
    "rouge",
    "summarize",
]

# Imported on first use, so that `keybench --help` needn't load NumPy.
_MODULES = {
    "api.runs": ("Run", "compare", "load_run"),
    "api.texts": ("analyze", "extract", "fit", "summarize"),
    "errors": ("InputError",),
    "methods.base": ("Keyphrase",),
    "methods.keyphrase.shared.base": ("KeyphraseMethod",),
    "methods.keyphrase.shared.selection": ("CandidateSelection",),
    "methods.model": ("Model", "load_model"),
    "methods.state": ("State",),
    "methods.summary.shared.base": ("SentenceRanker",),
    "metrics.rouge.table": ("rouge",),
    "text.corpus": ("Corpus",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(
                import_module(f"keybench.{module}"), "rouge_table" if name == "rouge" else name
            )
            return globals()[name]
    raise AttributeError(f"module 'keybench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
