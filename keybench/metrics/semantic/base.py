"""What the metrics that run a model share: their signature, their cache, and the texts that they read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple

from keybench.digests import digest
from keybench.errors import InputError, require_extra
from keybench.metrics.base import Metric
from keybench.metrics.batch import Batch, Setup
from keybench.metrics.summaries import tokenizer_of
from keybench.models.hub import Checkpoint
from keybench.models.settings import ModelSettings
from keybench.progress import progress
from keybench.store import Store

_REVISION_SHOWN = 12  # characters


class Job(NamedTuple):
    """One document's work."""

    context: Any  # what all its systems share, such as the source
    outputs: Sequence[Any]  # what is scored against it. Both are JSON values


@dataclass(frozen=True)
class ModelMetric(ModelSettings, Metric):
    default_model: ClassVar[str]  # the one that papers use, which reads English

    def model_for(self, language: str) -> str:
        if self.model is None and language != "en":
            raise InputError(
                f"Its usual model reads only English, and the language is {language!r}. "
                f"Name one for it with metric.{self.family}.model=NAME."
            )
        return self.model or self.default_model

    def located(self, setup: Setup) -> Checkpoint:
        name = self.model_for(setup.language)
        try:
            return self.checkpoint(name)
        except InputError as error:
            raise InputError(f"{error} To choose another, set metric.{self.family}.model.") from error

    def prepare(self, setup: Setup) -> None:
        self.choices(setup)

    def choices(self, setup: Setup) -> dict[str, str]:
        return model_choices(self.located(setup).record(), self.precision) | self.options(setup)

    def options(self, setup: Setup) -> dict[str, str]:
        """What the signature says besides the model."""
        return {}

    def cached(
        self,
        setup: Setup,
        recipe: Sequence[Any],
        jobs: Sequence[Job],
        compute: Callable[[list[Job]], Iterable[Sequence[Any]]],
    ) -> list[list[Any]]:
        """A JSON value for each output of each job. `compute` gets only the distinct outputs that have none yet.

        `recipe` holds all else that can change a value, and starts with the version of the code that computes it.
        Each job is stored as `compute` yields it, so a run that is stopped loses little.
        """
        identity = digest(self.located(setup).revision, self.precision, *recipe)
        store = setup.once(store_of, f"{self.family}-{identity}")
        contexts = [digest(job.context) for job in jobs]
        keys = [
            [digest(context, output) for output in job.outputs]
            for context, job in zip(contexts, jobs, strict=True)
        ]
        lacking: dict[str, tuple[Any, dict[str, Any]]] = {}
        for context, job, own in zip(contexts, jobs, keys, strict=True):
            if new := {
                key: output for key, output in zip(own, job.outputs, strict=True) if key not in store.values
            }:
                lacking.setdefault(context, (job.context, {}))[1].update(new)
        if lacking:  # otherwise no model is loaded
            found = compute([Job(context, list(new.values())) for context, new in lacking.values()])
            with progress(self.name, len(lacking)) as advance:
                for (_, new), values in zip(lacking.values(), found, strict=True):
                    store.add(dict(zip(new, values, strict=True)))
                    advance(1)
        return [[store.values[key] for key in own] for own in keys]


def in_groups(jobs: Iterable[Job], size_of: Callable[[Job], int], enough: int) -> Iterator[list[Job]]:
    """Groups that are large enough to keep a model busy, and small enough for memory."""
    group, size = [], 0
    for job in jobs:
        group.append(job)
        size += size_of(job)
        if size >= enough:
            yield group
            group, size = [], 0
    if group:
        yield group


def store_of(setup: Setup, name: str) -> Store:
    return Store(setup.cache and setup.cache / f"{name}.jsonl")


def model_choices(record: Mapping[str, str], precision: str) -> dict[str, str]:
    revision = {"rev": record["revision"][:_REVISION_SHOWN]} if "revision" in record else {}
    return {
        "model": record["model"],
        **revision,
        **({} if precision == "float32" else {"precision": precision}),
    }


def flag_each(batch: Batch, message: str, flags: Iterable[Iterable[Any]]) -> None:
    """`flags` is by document, then by system."""
    for document, own in zip(batch.documents, flags, strict=True):
        for system in (system for system, is_set in enumerate(own) if is_set):
            batch.flag(message, system, document)


def readable(text: str) -> str:
    """Tokenizers refuse the half of a surrogate pair that a cut-off emoji leaves."""
    return text.encode(errors="replace").decode().strip()


def one_line(text: str) -> str:
    """To a model a line break is a token, so a sentence a line would score differently from a paragraph."""
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def within_limit(text: str, setup: Setup) -> str:
    """A summary or a reference, cut where the protocol cuts it for ROUGE."""
    return readable(tokenizer_of(setup).limited(text))


def limit_choices(setup: Setup) -> dict[str, str]:
    limit = tokenizer_of(setup).choices().get("limit")
    budget = setup.budget and f"{setup.budget.size}{setup.budget.unit[0]}"
    return {name: value for name, value in (("limit", limit), ("budget", budget)) if value}


def summaries_by_document(batch: Batch) -> list[list[str]]:
    return [[within_limit(text, batch.setup) for text in own] for own in zip(*batch.predictions, strict=True)]


@dataclass(frozen=True)
class SourceMetric(ModelMetric):
    """Compares a summary with its source, and needs no reference."""

    detokenize: bool = False  # for texts with spaces around their punctuation

    task = "summaries"
    needs = ("source",)

    def prepare(self, setup: Setup) -> None:
        super().prepare(setup)
        if self.detokenize:
            require_extra("neural", "sacremoses", f"metric.{self.family}.detokenize")

    def options(self, setup: Setup) -> dict[str, str]:
        return {"detok": "moses" if self.detokenize else "no", **limit_choices(setup)}

    def texts(self, batch: Batch) -> list[Job]:
        """Each document's source and summaries."""

        def written(text: str) -> str:
            if not self.detokenize:
                return text
            detokenizer = _detokenizer(batch.setup.language)
            return "\n".join(detokenizer.detokenize(line.split()) for line in text.splitlines())

        return [
            Job(written(readable(document.item("summaries").text)), list(map(written, summaries)))
            for document, summaries in zip(batch.documents, summaries_by_document(batch), strict=True)
        ]


@cache
def _detokenizer(language: str) -> Any:
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer(language)
