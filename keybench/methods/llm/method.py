from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from keybench.errors import InputError, SetupError
from keybench.methods.base import Learns, Prediction, Training
from keybench.methods.llm import prompts
from keybench.methods.llm.reading import keyphrases_in, spoken, summary_in
from keybench.methods.state import State
from keybench.methods.text import Answer, Context, TextMethod
from keybench.models.chat import Reply, Sampling, TooLongError, summed
from keybench.models.chat_settings import ChatSettings
from keybench.parameters import Adjustable, Count, Movable, Positive, Weight

_SAMPLING_TEMPERATURE = 0.7
_TOKENS_A_UNIT = {"phrases": 20, "words": 3, "characters": 3, "sentences": 80}  # ample
_SPARE_TOKENS = 50
_REASONING_TOKENS = 8192
_LOCAL_BATCH = 8
_SHORTEST_INPUT = 100  # characters
_MARGIN = 0.95  # by which a text is cut more than seems needed


@dataclass(frozen=True)
class Llm(ChatSettings, TextMethod):
    """A prompted language model, on an OpenAI-compatible server or on this machine (Brown et al., 2020)."""

    citations: ClassVar[tuple[str, ...]] = ("brown2020",)
    version: ClassVar[str | None] = "1"

    prompt: Adjustable[str | None] = None  # a template; None: the task's own
    prompt_file: Movable[Path | None] = None
    system: Adjustable[str | None] = None
    count: Adjustable[Positive] = 10  # of keyphrases to ask for
    examples: Count = 0
    structured: Adjustable[bool] = True
    samples: Adjustable[Positive] = 1
    temperature: Adjustable[Weight | Literal["auto"] | None] = "auto"  # None: the model's own
    max_tokens: Adjustable[Positive | None] = None  # of an answer; None: ample for what is asked
    max_characters: Adjustable[Positive | None] = None  # of a text
    too_long: Adjustable[Literal["truncate", "fail"]] = "truncate"
    seed: Adjustable[Count] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.prompt is not None and self.prompt_file is not None:
            raise InputError("Both `prompt` and `prompt_file` are set. Give only one of them.")
        if self.prompt is not None:
            prompts.checked(self.prompt)

    @property
    def batch(self) -> int:  # type: ignore[override]
        return 1 if self.base_url else _LOCAL_BATCH

    @property
    def learns(self) -> Learns:
        return "gold" if self.examples else "nothing"

    def outside_inputs(self) -> Any:
        return self.chat_record() | {"prompt": self._template()}

    def fit(self, training: Training) -> State:
        if not self.examples:
            return State()
        chosen = prompts.chosen_examples(training.documents, self.task, self.examples, self.seed)
        if len(chosen) < self.examples:
            raise InputError(
                f"`examples` is {self.examples}, but the training data has {len(chosen)} labelled documents. "
                "Lower it, or give more with --train."
            )
        return State(examples=chosen)

    def answer(self, texts: list[str], context: Context) -> list[Answer]:
        """The output is the list of samples. An empty text has none, and costs no call."""
        prompt = self._prompt(context)
        read = {
            index: self._shortened(text, self.max_characters)
            for index, text in enumerate(texts)
            if text.strip()
        }
        sampling = self._sampling(context, prompt.wants_json)
        while True:
            try:
                replies = self.chat().replies(list(map(prompt.conversation, read.values())), sampling)
                break
            except TooLongError as error:
                index = list(read)[error.index]
                size = int(len(read[index]) * error.share * _MARGIN)
                if self.too_long == "fail" or size < _SHORTEST_INPUT:
                    raise self._too_long(error) from None
                read[index] = prompts.opening(read[index], size)
        answers = [Answer([], 0, 0)] * len(texts)
        for (index, text), first in zip(read.items(), replies, strict=True):
            reply = self._after_reasoning(first, prompt, text, sampling)
            flags = ("input truncated",) if len(text) < len(texts[index]) else ()
            answers[index] = Answer(reply.samples, reply.input_tokens, reply.output_tokens, reply.cost, flags)
        return answers

    def read(self, output: Any, text: str, context: Context) -> Prediction:
        if context.budget is None:
            return keyphrases_in(output, text, context.language)
        return summary_in(output, text, context.language, context.budget)

    def cost(self, answer: Answer) -> float | None:
        priced = self.price(answer.input_tokens, answer.output_tokens)
        return answer.cost if priced is None else priced

    def _template(self) -> str:
        if self.prompt_file is not None:
            from keybench.data.read.user import read_text

            return prompts.checked(read_text(self.prompt_file))
        return prompts.TEMPLATES[self.task] if self.prompt is None else prompts.checked(self.prompt)

    def _prompt(self, context: Context) -> prompts.Prompt:
        if self.examples and "examples" not in context.state:
            raise SetupError(
                "`examples` come from labelled training data. Choose them with `keybench train` and use "
                "--model, or pass the result of kb.fit."
            )
        return prompts.Prompt(
            context.task,
            self._template(),
            {"count": str(self.count), "length": str(context.budget or f"{self.count} phrases")},
            self.system,
            context.state.get("examples", ()),
            wants_json=self.structured and context.task == "keyphrases" and self.base_url is not None,
        )

    def _sampling(self, context: Context, wants_json: bool) -> Sampling:
        size, unit = context.budget or (self.count, "phrases")
        usual = _SAMPLING_TEMPERATURE if self.samples > 1 else 0.0
        return Sampling(
            self.max_tokens or _SPARE_TOKENS + size * _TOKENS_A_UNIT[unit],
            usual if self.temperature == "auto" else self.temperature,
            self.samples,
            self.seed,
            schema=prompts.SCHEMA if wants_json else None,
        )

    def _shortened(self, text: str, characters: int | None) -> str:
        if characters and len(text) > characters and self.too_long == "fail":
            raise InputError(
                f"The text has {len(text):,} characters, and max_characters is {characters:,}. "
                "Raise it, or set too_long=truncate."
            )
        return prompts.opening(text, characters or len(text))

    def _too_long(self, error: TooLongError) -> InputError:
        if self.too_long == "fail":
            return InputError(f"{error} Set too_long=truncate, or use a model with a larger window.")
        return SetupError(
            f"{error} No room is left for the text. Lower `examples` or max_tokens, or shorten the prompt."
        )

    def _after_reasoning(self, reply: Reply, prompt: prompts.Prompt, text: str, sampling: Sampling) -> Reply:
        """A model that reasons may use up the usual tokens before it answers. It is then asked again, with more."""
        if self.max_tokens or not any(
            each["ending"] == "cut off" and not spoken(each) for each in reply.samples
        ):
            return reply
        ample = sampling._replace(max_tokens=sampling.max_tokens + _REASONING_TOKENS)
        try:
            [again] = self.chat().replies([prompt.conversation(text)], ample)
        except TooLongError:
            raise InputError(
                "The model's reasoning was cut off before any answer. Set max_tokens as high as its window allows."
            ) from None
        return summed([reply, again])._replace(samples=again.samples)
