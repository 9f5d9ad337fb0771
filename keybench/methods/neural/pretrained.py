"""Sequence-to-sequence models from Hugging Face, as they are. The parameters are importable without torch."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from keybench.data.model import Document, length_in
from keybench.data.tasks import Budget
from keybench.errors import InputError
from keybench.methods.base import Prediction, Summary
from keybench.methods.model_based import TRUNCATED, ModelMethod
from keybench.methods.state import State
from keybench.methods.summary.lead import Lead
from keybench.methods.summary.shared.budget import sizes
from keybench.methods.summary.shared.sentences import Sentences
from keybench.methods.text import Answer, Context, TextMethod
from keybench.models.hub import Checkpoint, read_settings
from keybench.models.settings import Default
from keybench.parameters import Count, Positive
from keybench.text.analysis import Analyzer
from keybench.text.languages import UNSPACED

if TYPE_CHECKING:
    from keybench.models.generation import Hypothesis
    from keybench.models.transformer import Transformer

CUT_OFF = "cut off"
_PAPERS = {"bart": "lewis2020", "t5": "raffel2020", "mt5": "xue2021", "pegasus": "zhang2020pegasus"}
_LIBRARYS_LIMIT = 20  # tokens; where a model's settings have this, they only repeat an old default
_PHRASE_TOKENS = 128  # for a generator that states no limit

# A summary may end once it has this share of the budget, or of the text. It is stopped a little past the budget.
_LEAST_OF_BUDGET, _LEAST_OF_TEXT, _MOST_OF_BUDGET = 0.7, 1 / 3, 1.2
_SHORT_SENTENCE, _LONG_SENTENCE = 20, 80  # tokens
_CHARACTERS_A_WORD = 1.6  # where no spaces part them


@dataclass(frozen=True)
class Generator(ModelMethod, TextMethod):
    version = "1"
    kind = "seq2seq"
    batch = 8

    prefix: str | None = None  # None, here and in the next two: the model's own
    beam: Positive | None = None
    max_input: Positive | None = None  # tokens, as are the next two
    min_length: Count | None = None
    max_length: Positive | None = None

    def __post_init__(self) -> None:
        if self.max_length and (self.min_length or 0) > self.max_length:
            raise InputError(
                f"pretrained's min_length ({self.min_length}) is above its max_length ({self.max_length})."
            )

    def cited(self) -> tuple[str, ...]:
        """The paper of the model's architecture, if it is a well-known one."""
        if self.model is None:
            return self.citations
        if "keybart" in self.model.lower():
            return ("kulkarni2022",)
        config = read_settings(self.checkpoint().folder() / "config.json")
        return tuple(filter(None, [_PAPERS.get(config.get("model_type"))]))

    def answer(self, texts: list[str], context: Context) -> list[Answer]:
        model = self.loaded(context.language)
        from keybench.models import generation, loading

        changes = self._settings_for_task(model)
        if self.beam:
            changes["num_beams"] = self.beam
        own_prefix = changes.pop("prefix", None) or ""
        prefix = own_prefix if self.prefix is None else self.prefix
        filled = list(dict.fromkeys(text for text in texts if text.strip()))
        most = self.max_input and min(self.max_input, loading.positions(model.network) or self.max_input)
        sources, is_cut = model.encode([prefix + " ".join(text.split()) for text in filled], most)
        lengths = [
            generation.Lengths(*self._as_set(*self._lengths(model, text, len(source), context)))
            for text, source in zip(filled, sources, strict=True)
        ]
        special = ";" if context.task == "keyphrases" else " "
        written = generation.generate(model, sources, lengths, changes, special)
        answers = {
            text: self._answer(hypotheses, len(source), (TRUNCATED,) if cut else ())
            for text, source, cut, hypotheses in zip(filled, sources, is_cut, written, strict=True)
        }
        return [answers.get(text, Answer([])) for text in texts]

    def _as_set(self, least: int, most: int) -> tuple[int, int]:
        least = least if self.min_length is None else self.min_length
        return least, self.max_length or max(least, most)

    def _settings_for_task(self, model: "Transformer") -> dict[str, Any]:
        return {}

    def _lengths(self, model: "Transformer", text: str, tokens: int, context: Context) -> tuple[int, int]:
        """The least and the most tokens to write for a text of so many tokens, unless the user has set them."""
        raise NotImplementedError

    def _answer(self, hypotheses: list["Hypothesis"], input_tokens: int, flags: tuple[str, ...]) -> Answer:
        raise NotImplementedError


@dataclass(frozen=True)
class Pretrained(Generator):
    """Any Hugging Face sequence-to-sequence model; by default BART for English news (Lewis et al., 2020)."""

    task = "summaries"
    citations = ("lewis2020",)
    english_model = Checkpoint("facebook/bart-large-cnn", "37f520fa929c961707657b28798b30c003dd100b")

    def read(self, output: Any, text: str, context: Context) -> Prediction:
        """The whole sentences that fit the budget, from the best hypothesis in which they come near it."""
        budget = context.budget
        assert budget is not None
        if not output:
            return Summary("")
        items = [Document("", (each["text"],)).item("summaries") for each in output]
        corpus = Analyzer(language=context.language).analyze(items)
        sentences = Sentences.of(corpus)
        size, openings = sizes(sentences, budget.unit), []
        for hypothesis, first, after in zip(output, sentences.bounds, sentences.bounds[1:], strict=False):
            whole = range(first, after - hypothesis["is_cut_off"])
            distinct = {sentences.texts[sentence]: size[sentence] for sentence in whole}
            openings.append(_opening(distinct, budget.size))
        lines, _ = max(openings, key=lambda opening: min(opening[1], _LEAST_OF_BUDGET * budget.size))
        if lines:
            return Summary("\n".join(lines))
        cut = Lead().predict(corpus, State(), budget)[0].text
        return Summary(cut, (CUT_OFF,) if cut else ())

    def _settings_for_task(self, model: "Transformer") -> dict[str, Any]:
        tasks = getattr(model.network.config, "task_specific_params", None) or {}
        return dict(tasks.get("summarization", {}))

    def _lengths(self, model: "Transformer", text: str, tokens: int, context: Context) -> tuple[int, int]:
        assert context.budget is not None
        size, unit = context.budget
        if unit == "sentences":
            least, most = _SHORT_SENTENCE * (size - 1.0), _LONG_SENTENCE * float(size)
        else:
            aim = size * _tokens_a_unit(model, text, context.budget, context.language)
            least, most = _LEAST_OF_BUDGET * aim, _MOST_OF_BUDGET * aim + 2
        return int(min(least, _LEAST_OF_TEXT * tokens)), int(most)

    def _answer(self, hypotheses: list["Hypothesis"], input_tokens: int, flags: tuple[str, ...]) -> Answer:
        output = [{"text": each.text, "is_cut_off": each.is_cut_off} for each in hypotheses]
        return Answer(output, input_tokens, hypotheses[0].tokens, flags=flags)


@dataclass(frozen=True)
class PretrainedKeyphrases(Generator):
    """Any Hugging Face sequence-to-sequence model that writes keyphrases, such as KeyBART."""

    task = "keyphrases"

    def checkpoint(self, default: Default = None) -> Checkpoint:
        if self.model is None:
            raise InputError(
                "For keyphrases, pretrained has no default model. Name a generator in safetensors, "
                "on Hugging Face or in a folder: methods.pretrained.model=NAME."
            )
        return super().checkpoint()

    def _lengths(self, model: "Transformer", text: str, tokens: int, context: Context) -> tuple[int, int]:
        own = model.network.generation_config
        most = own.max_new_tokens or own.max_length
        least = own.min_new_tokens or (own.min_length or 1) - 1  # `min_length` counts the start token
        return least, _PHRASE_TOKENS if most in (None, _LIBRARYS_LIMIT) else most

    def _answer(self, hypotheses: list["Hypothesis"], input_tokens: int, flags: tuple[str, ...]) -> Answer:
        text, tokens, is_cut_off = hypotheses[0]
        if is_cut_off:  # its last phrase may be half a phrase
            text, flags = text.rpartition(";" if ";" in text else ",")[0] or text, (*flags, CUT_OFF)
        return Answer(text.strip("; "), input_tokens, tokens, flags=flags)


def _opening(sentences: dict[str, int], room: int) -> tuple[list[str], int]:
    """The first of these sentences whose sizes fit the room, and their total."""
    lines, total = [], 0
    for sentence, size in sentences.items():
        if total + size > room:
            break
        lines.append(sentence)
        total += size
    return lines, total


def _tokens_a_unit(model: "Transformer", text: str, budget: Budget, language: str) -> float:
    """The model's tokens for each word or character, at the start of the text."""
    sample = " ".join(text.split())[:2000]
    units: float = length_in(budget.unit, sample)
    if budget.unit == "words" and language in UNSPACED:
        units = length_in("characters", sample) / _CHARACTERS_A_WORD
    return len(model.pieces([sample])[0]) / units
