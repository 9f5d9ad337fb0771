"""Compare keyphrase extraction and summarization methods."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keybench.version import VERSION

if TYPE_CHECKING:
    from keybench.api.cache import cache_sizes, clear_cache, prune_cache
    from keybench.api.compare import compare
    from keybench.api.correlations import Correlations, correlate
    from keybench.api.describing import describe
    from keybench.api.runs import Run, load_run
    from keybench.api.scoring import score
    from keybench.api.texts import analyze, extract, summarize
    from keybench.api.training import fit
    from keybench.data.model import Dataset, Document
    from keybench.errors import InputError
    from keybench.methods.base import Keyphrase
    from keybench.methods.function import method
    from keybench.methods.keyphrase.shared.base import KeyphraseMethod
    from keybench.methods.keyphrase.shared.selection import CandidateSelection
    from keybench.methods.model import Model, load_model
    from keybench.methods.state import State
    from keybench.methods.summary.shared.base import SentenceRanker
    from keybench.methods.text import Answer, Context, TextMethod
    from keybench.metrics.base import Metric
    from keybench.metrics.function import metric
    from keybench.metrics.rouge.table import rouge_table as rouge
    from keybench.metrics.values import Values
    from keybench.text.corpus import Corpus

__version__ = VERSION
__all__ = [
    "Answer",
    "CandidateSelection",
    "Context",
    "Corpus",
    "Correlations",
    "Dataset",
    "Document",
    "InputError",
    "Keyphrase",
    "KeyphraseMethod",
    "Metric",
    "Model",
    "Run",
    "SentenceRanker",
    "State",
    "TextMethod",
    "Values",
    "analyze",
    "cache_sizes",
    "clear_cache",
    "compare",
    "correlate",
    "describe",
    "extract",
    "fit",
    "load_model",
    "load_run",
    "method",
    "metric",
    "prune_cache",
    "rouge",
    "score",
    "summarize",
]

# Imported on first use, so that `keybench --help` needn't load NumPy.
_MODULES = {
    "api.cache": ("cache_sizes", "clear_cache", "prune_cache"),
    "api.compare": ("compare",),
    "api.correlations": ("Correlations", "correlate"),
    "api.describing": ("describe",),
    "api.runs": ("Run", "load_run"),
    "api.scoring": ("score",),
    "api.texts": ("analyze", "extract", "summarize"),
    "api.training": ("fit",),
    "data.model": ("Dataset", "Document"),
    "errors": ("InputError",),
    "methods.base": ("Keyphrase",),
    "methods.function": ("method",),
    "methods.keyphrase.shared.base": ("KeyphraseMethod",),
    "methods.keyphrase.shared.selection": ("CandidateSelection",),
    "methods.model": ("Model", "load_model"),
    "methods.state": ("State",),
    "methods.summary.shared.base": ("SentenceRanker",),
    "methods.text": ("Answer", "Context", "TextMethod"),
    "metrics.base": ("Metric",),
    "metrics.function": ("metric",),
    "metrics.rouge.table": ("rouge",),
    "metrics.values": ("Values",),
    "text.corpus": ("Corpus",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            found = getattr(import_module(f"keybench.{module}"), "rouge_table" if name == "rouge" else name)
            globals()[name] = found
            return found
    raise AttributeError(f"module 'keybench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
