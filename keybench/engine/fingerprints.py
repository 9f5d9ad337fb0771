"""Digests of all that a result depends on: data, settings, our source and the libraries."""

import json
import platform
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from keybench.data.model import Document, Item
from keybench.digests import code_digest, digest, storable
from keybench.files import PACKAGE, path_digest
from keybench.methods.base import Method
from keybench.methods.registry import name_of
from keybench.parameters import decisive, marked, paths_in, plain
from keybench.text.analysis import Analyzer
from keybench.version import VERSION

_LIBRARIES = (
    "numpy scipy regex sentencex PyStemmer snowballstemmer stopwordsiso HanTa textblob rjieba fugashi "
    "unidic-lite spacy nltk simplemma pymorphy3 pymorphy3-dicts-ru mecab-ko pythainlp markdown-it-py pylatexenc "
    "rouge-score sacrebleu scikit-learn lightgbm networkx torch transformers sentence-transformers"
)
_DOWNSTREAM = ("report", "cli", "runs", "_conf", "_datasets")  # nothing in these can change a prediction


def item_digest(item: Item) -> bytes:
    layout = repr((item.parts, item.category, item.one_sentence_per_line))
    return sha256((layout + item.text).encode(errors="surrogatepass")).digest()[:16]


def documents_digest(documents: Iterable[Document]) -> str:
    hasher = sha256()
    for each in documents:
        gold = each.keyphrases, each.summaries, each.category
        hasher.update(
            json.dumps(
                [each.id, each.title, each.sources, each.sections, each.one_sentence_per_line, *gold]
            ).encode()
        )
    return hasher.hexdigest()


def method_key(method: Method) -> str | None:
    """Of all in a method that can change its answers. None for one without a version, which is never cached."""
    if method.version is None:
        return None
    kind, files = type(method), [path_digest(path) for path in paths_in(method)]
    # A user's module is left out: its name differs between a script and an import of it.
    code = code_digest((kind, getattr(kind, "function", None))), kind.__qualname__, name_of(method)
    parameters = decisive(method) | dict.fromkeys(marked(method, "movable"))
    return digest(code, method.version, storable(parameters), files, method.outside_inputs())


def analyzer_digest(analyzer: Analyzer) -> str:
    if analyzer.name != "spacy":
        return digest(plain(analyzer))
    return digest(plain(analyzer), _version(analyzer.spacy_name) or path_digest(Path(analyzer.spacy_name)))


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except (metadata.PackageNotFoundError, ValueError):
        return None


@cache
def versions() -> dict[str, str]:
    """Of keybench, its source, Python and the installed libraries that can change a result."""
    files = sorted(file for pattern in ("*.py", "*.txt") for file in PACKAGE.rglob(pattern))
    upstream = [file for file in files if file.relative_to(PACKAGE).parts[0] not in _DOWNSTREAM]
    source = digest(
        [[file.relative_to(PACKAGE).as_posix(), sha256(file.read_bytes()).hexdigest()] for file in upstream]
    )
    libraries = {name: version for name in _LIBRARIES.split() if (version := _version(name))}
    return {
        "keybench": VERSION,
        "source": source[:16],
        "python": platform.python_version(),
        **libraries,
    }
