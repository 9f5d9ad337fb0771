"""A Hugging Face model at work."""

import copy
import threading
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file

from keybench.data.model import Budget
from keybench.errors import InputError, name_some
from keybench.methods.neural.pretrained import WEIGHT_FILES, Pretrained
from keybench.methods.state import State
from keybench.models import runtime

_USUAL_INPUT, _USUAL_OUTPUT = 512, 256  # tokens, for models that state no limit
_NO_LIMIT = 10**9  # tokenizers state a larger number than this to mean none
_TOKENS_A_UNIT = {"words": 4, "characters": 3, "sentences": 100}  # ample; the text is then cut to the budget


class Transformer:
    def __init__(self, method: Pretrained, _: State) -> None:
        try:
            self.model, self.tokenizer = _load(method.folder())
        except InputError:
            raise
        except (OSError, ValueError, RuntimeError, ImportError, SafetensorError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(
                f"The model {method.model!r} can't be loaded: {reason} "
                "It needs its configuration, tokenizer and weights, and no code of its own."
            ) from error
        config = self.model.config
        own = dict((getattr(config, "task_specific_params", None) or {}).get("summarization", {}))
        own_prefix = own.pop("prefix", None) or ""
        self.prefix = own_prefix if method.prefix is None else method.prefix
        self.generation = self.model.generation_config
        self.generation.update(**own | {"do_sample": False, "num_return_sequences": 1})
        if method.beam:
            self.generation.num_beams = method.beam
        self.positions = getattr(config, "max_position_embeddings", None) or _NO_LIMIT
        stated = min(self.positions, self.tokenizer.model_max_length)
        self.max_input = min(
            method.max_input or (stated if stated < _NO_LIMIT else _USUAL_INPUT), self.positions
        )
        self.threads = method.threads
        self.lock = threading.Lock()  # a tokenizer keeps its truncation settings between calls

    def write(self, text: str, budget: Budget) -> tuple[str, bool]:
        """The summary, and whether the text was too long to read in full.

        Texts go through one at a time: padding would change the rounding, and at times the words.
        """
        if not text.strip():
            return "", False
        text = self.prefix + " ".join(text.split())
        with self.lock, runtime.cpu_threads(self.threads):
            ids, longer = (
                self.tokenizer(text, truncation=True, max_length=most, return_tensors="pt").input_ids
                for most in (self.max_input, self.max_input + 1)
            )
            ids = ids.to(self.model.device)
            written = self.model.generate(
                ids, attention_mask=torch.ones_like(ids), generation_config=self._within(budget)
            )
            summary = self.tokenizer.decode(written[0], skip_special_tokens=True)
        return summary, longer.shape != ids.shape

    def _within(self, budget: Budget) -> Any:
        generation = copy.deepcopy(self.generation)
        own = generation.max_new_tokens or generation.max_length
        if own in (None, 20):  # the library's own default, which is no choice of the model's
            own = _USUAL_OUTPUT
        generation.max_new_tokens = None
        generation.max_length = min(own, self.positions, 3 + budget.size * _TOKENS_A_UNIT.get(budget.unit, 1))
        generation.min_length = min(generation.min_length or 0, generation.max_length - 1)
        return generation


def _load(folder: Path) -> tuple[Any, Any]:
    """The weights are read here, since a folder's files can direct transformers to a pickle."""
    files = sorted(path for pattern in WEIGHT_FILES for path in folder.glob(pattern))
    if not files:
        raise InputError(
            f"{folder} has no model.safetensors. Pickles can run code, so none is loaded. "
            "If you trust the model, load it with transformers and call save_pretrained."
        )
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    architectures = transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING
    if type(config) not in architectures:
        raise InputError(
            f"{folder} holds a {config.model_type} model. Name a sequence-to-sequence one, such as T5."
        )
    model, loading = architectures[type(config)].from_pretrained(
        None,
        config=config,
        state_dict={name: weight for file in files for name, weight in load_file(file).items()},
        attn_implementation="eager",  # a configuration may name a kernel to download
        output_loading_info=True,
    )
    if loading["missing_keys"]:
        raise InputError(
            f"{folder} lacks the weights {name_some(sorted(loading['missing_keys']))}. Fetch it again."
        )
    if (folder / "generation_config.json").exists():
        model.generation_config = transformers.GenerationConfig.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if not any(
        (folder / name).exists() for name in ("tokenizer_config.json", *tokenizer.vocab_files_names.values())
    ):
        raise InputError(
            f"{folder} has no tokenizer files. Save the tokenizer there too, with save_pretrained."
        )
    return model.to(runtime.best_device()).eval(), tokenizer
