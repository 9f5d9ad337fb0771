"""A document as a user's metric sees it."""

from functools import cached_property

from keybench.data.model import Document
from keybench.digests import digest
from keybench.errors import InputError
from keybench.metrics.batch import Setup


class ScoredDocument:
    """Reading what the data doesn't have is an error, since an empty value would give a wrong score."""

    def __init__(self, document: Document, setup: Setup) -> None:
        self._document, self._setup = document, setup
        self.id, self.title, self.language = document.id, document.title, setup.language

    @property
    def text(self) -> str:
        """What the methods read."""
        if not self._setup.has_source:
            raise InputError(f"it reads the text, and {self._setup.name} has gold alone. Give --data.")
        return self._document.item(self._setup.task).text

    @property
    def keyphrases(self) -> list[str]:
        """The gold phrases, each in its first wording."""
        return [wordings[0] for wordings in self.alternatives]

    @property
    def alternatives(self) -> list[list[str]]:
        """The gold phrases, each in all its wordings."""
        self._require_gold("keyphrases")
        return [list(wordings) for wordings in self._document.keyphrases or () if wordings]

    @property
    def summaries(self) -> list[str]:
        """The references."""
        self._require_gold("summaries")
        return self._document.references()

    @property
    def columns(self) -> dict[str, str]:
        """The data's other columns."""
        return dict(self._document.columns)

    @cached_property
    def digest(self) -> str:
        """Of all that a metric can read here."""
        document, task = self._document, self._setup.task
        gold = document.keyphrases, document.summaries
        return digest(self.id, self.title, self.language, document.item(task).text, gold, document.columns)

    def _require_gold(self, task: str) -> None:
        if task == self._setup.task and self._document.gold(self._setup.task) is None:
            raise InputError(f"it reads the gold {task}, and the document has none.")

    def __repr__(self) -> str:
        return f"ScoredDocument({self.id!r})"
