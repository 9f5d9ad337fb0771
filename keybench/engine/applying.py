"""A method at work outside a run: fitted for later use, or applied to texts that have no gold."""

from collections.abc import Sequence

from keybench.calls import CallError
from keybench.config.settings import Settings
from keybench.data.model import Document, System
from keybench.data.tasks import Budget
from keybench.engine.analysis import Analysis
from keybench.engine.answering import answer_all
from keybench.engine.direct import apply_directly, documents_of, predict_naming, tell_flags, with_flags_told
from keybench.engine.fitting import Fit, fit_method
from keybench.engine.material import Material
from keybench.engine.resources import Resources, open_resources
from keybench.engine.sources import Source
from keybench.engine.systems import FittedSystem
from keybench.errors import InputError
from keybench.methods.base import Method, Prediction
from keybench.methods.registry import label_of
from keybench.methods.state import State
from keybench.methods.text import TextMethod
from keybench.progress import progress
from keybench.store import answers_folder
from keybench.text.analysis import Analyzer
from keybench.text.corpus import Corpus


def train(method: Method, material: Material, analyzer: Analyzer, budget: Budget, settings: Settings) -> Fit:
    """As a run would, with its cache and checkpoints."""
    with open_resources(settings) as resources, progress("Training", None):
        return fit_method(method, material, Analysis(analyzer, method.task, resources), budget, settings.seed)


def apply_to_documents(
    method: Method, state: State | None, documents: Sequence[Document], analyzer: Analyzer, budget: Budget
) -> list[Prediction]:
    """Without a state, corpus statistics come from the documents. Only a text method's answers are cached."""
    if isinstance(method, TextMethod):
        resources = Resources(answers=answers_folder())
    else:
        resources = Resources(batch_size=method.batch) if method.batch else Resources()
    analysis = Analysis(analyzer, method.task, resources)
    if state is None and method.learns == "texts":
        material = Material(Source("the texts", documents), method.task)
        state = fit_method(method, material, analysis, budget, 0).state
    state = State() if state is None else state
    if isinstance(method, TextMethod):
        return _answers(
            FittedSystem(System(label_of(method)), method, [Fit(state)]), documents, analysis, budget
        )
    predictions = []
    with progress("Working", len(documents)) as advance:
        for corpus, batch in analysis.batches(documents):
            predictions += predict_naming(method, state, corpus, [each.id for each in batch], budget)
            advance(len(batch))
    analysis.forget_batches()
    return with_flags_told(predictions)


def apply_to_corpus(method: Method, state: State | None, corpus: Corpus, budget: Budget) -> list[Prediction]:
    """The same for texts that the caller has analyzed."""
    ids = list(map(str, range(1, len(corpus) + 1)))
    if isinstance(method, TextMethod):
        analyzer = Analyzer(language=corpus.language)
        return apply_to_documents(method, state, documents_of(corpus, ids), analyzer, budget)
    return apply_directly(method, state, corpus, ids, budget)


def _answers(
    system: FittedSystem, documents: Sequence[Document], analysis: Analysis, budget: Budget
) -> list[Prediction]:
    try:
        answers = answer_all(system, documents, analysis, budget)
    except CallError as error:
        raise InputError(f"{system.system} {error}") from error
    tell_flags(system.flags, len(documents))
    return [each.prediction for each in answers]
