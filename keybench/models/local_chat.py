"""An instruction model that runs in this process."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from keybench.errors import SetupError
from keybench.models import loading
from keybench.models.chat import Message, Reply, Sample, Sampling, Token, TooLongError
from keybench.models.hub import Checkpoint
from keybench.models.settings import Kind, ModelSettings
from keybench.models.transformer import Transformer

_TOKENS_AT_ONCE = 8192  # of prompts, padding included


@lru_cache(maxsize=8)
def _kind(checkpoint: Checkpoint) -> Kind:
    with loading.reading(checkpoint) as folder:
        return "seq2seq" if loading.read_config(folder).is_encoder_decoder else "causal"


@dataclass(frozen=True)
class LocalChat:
    """A causal model, or a sequence-to-sequence one such as Flan-T5."""

    transformer: Transformer

    @classmethod
    def of(cls, settings: ModelSettings) -> "LocalChat":
        return cls(settings.transformer(_kind(settings.checkpoint())))

    @property
    def _continues(self) -> bool:
        """Whether the answer follows the prompt, and shares the window with it."""
        return not self.transformer.network.config.is_encoder_decoder

    def replies(self, conversations: Sequence[Sequence[Message]], sampling: Sampling) -> list[Reply]:
        """Greedy answers are made together. Sampled ones aren't, so that each follows from the seed alone."""
        window = self.transformer.window
        sampling = sampling._replace(max_tokens=min(sampling.max_tokens, window // 2))
        room = window - sampling.max_tokens * self._continues
        generation = self._generation(sampling)
        with self.transformer.running():
            prompts = list(map(self._prompt, conversations))
            for index, prompt in enumerate(prompts):
                if len(prompt) > room:
                    said = f"The prompt has {len(prompt):,} tokens, and the model has room for {room:,}."
                    raise TooLongError(said, index, room / len(prompt))
            size = 1 if generation.do_sample else max(_TOKENS_AT_ONCE // max(map(len, prompts), default=1), 1)
            return [
                reply
                for start in range(0, len(prompts), size)
                for reply in self._generate(prompts[start : start + size], generation, sampling)
            ]

    def _prompt(self, messages: Sequence[Message]) -> list[int]:
        from jinja2 import TemplateError

        tokenizer = self.transformer.tokenizer
        has_template = bool(tokenizer.chat_template)
        text = "\n\n".join(message["content"] for message in messages)
        if has_template:
            try:
                text = tokenizer.apply_chat_template(
                    list(messages), add_generation_prompt=True, tokenize=False
                )
            except TemplateError as error:
                raise SetupError(f"The model's chat template refuses the messages: {error}") from error
        text = text.encode(errors="replace").decode()  # tokenizers refuse surrogates
        return tokenizer(text, add_special_tokens=not has_template, verbose=False)["input_ids"]

    def _generation(self, sampling: Sampling) -> Any:
        generation = copy.deepcopy(self.transformer.network.generation_config)
        if sampling.temperature is not None:
            generation.do_sample = sampling.temperature > 0
            generation.temperature = sampling.temperature or None
        if not generation.do_sample:
            generation.temperature = generation.top_p = generation.top_k = None
        generation.num_beams, generation.max_length, generation.max_new_tokens = 1, None, sampling.max_tokens
        generation.num_return_sequences = sampling.samples if generation.do_sample else 1
        generation.pad_token_id = self.transformer.tokenizer.pad_token_id or 0
        generation.return_dict_in_generate, generation.output_logits = True, bool(sampling.alternatives)
        return generation

    def _generate(self, prompts: list[list[int]], generation: Any, sampling: Sampling) -> list[Reply]:
        device = self.transformer.device
        if self._continues:  # padded on the left
            ids, mask = (each.flip(1) for each in self.transformer.padded([row[::-1] for row in prompts]))
        else:
            ids, mask = self.transformer.padded(prompts)
        with torch.random.fork_rng([device] if device.type == "cuda" else []):
            torch.manual_seed(sampling.seed)
            output = self.transformer.network.generate(ids, attention_mask=mask, generation_config=generation)
        ends = torch.tensor(
            generation.eos_token_id if generation.eos_token_id is not None else [], device=device
        )
        samples, tokens, lengths = [], [], []
        for row, written in enumerate(output.sequences[:, ids.shape[1] if self._continues else 1 :]):
            length = int((torch.isin(written, ends).cumsum(0) == 0).sum())
            text = self.transformer.tokenizer.decode(written[:length], skip_special_tokens=True)
            samples.append(Sample(text=text, ending="complete" if length < len(written) else "cut off"))
            steps = zip(written[:length], output.logits or (), strict=False)
            tokens.append([self._token(id_, logits[row], sampling.alternatives) for id_, logits in steps])
            lengths.append(min(length + 1, len(written)))
        each = generation.num_return_sequences
        rows = (slice(start, start + each) for start in range(0, len(samples), each))
        repeats = sampling.samples // each  # greedy answers would all be the same
        return [
            Reply(samples[own] * repeats, tokens[own] * repeats, len(prompt), sum(lengths[own]))
            for prompt, own in zip(prompts, rows, strict=True)
        ]

    def _token(self, id_: Tensor, logits: Tensor, alternatives: int) -> Token:
        decode = self.transformer.tokenizer.decode
        likelihoods, ids = logits.float().log_softmax(-1).topk(min(alternatives, len(logits)))
        return Token(
            text=decode(id_), alternatives=list(zip(map(decode, ids), likelihoods.tolist(), strict=True))
        )
