"""A Hugging Face network and its tokenizer, from safetensors and settings alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file

from keybench.errors import InputError, SetupError, name_some
from keybench.models.hub import SAFETENSORS, Checkpoint, files_in, read_settings
from keybench.models.settings import Kind

# Each kind's table of architectures in transformers, and what to name in place of an unsuitable model.
_KINDS = {
    "encoder": ("MODEL_MAPPING", "an encoder, such as BERT"),
    "classifier": ("MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING", "a classifier of texts"),
    "seq2seq": ("MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING", "a sequence-to-sequence one, such as T5"),
    "causal": ("MODEL_FOR_CAUSAL_LM_MAPPING", "a language model that continues a text"),
}
_USUAL_WINDOW = 512  # tokens, for a model that states none
_NO_LIMIT = 10**9  # tokenizers state a larger number than this to mean none


@contextmanager
def reading(checkpoint: Checkpoint) -> Iterator[Path]:
    """Yields the model's folder. Whatever is wrong with the files in it becomes one clear error."""
    folder = checkpoint.folder()
    log = transformers.utils.logging
    verbosity, had_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()  # it would list the heads and layers that are left out on purpose
    log.disable_progress_bar()
    try:
        _refuse_own_code(folder)
        yield folder
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, ImportError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise SetupError(
            f"The model {checkpoint.name!r} can't be loaded: {reason} "
            "It needs its configuration, tokenizer and weights, and no code of its own."
        ) from error
    finally:
        log.set_verbosity(verbosity)
        if had_bars:
            log.enable_progress_bar()


def _refuse_own_code(folder: Path) -> None:
    """Even if it is of a known type: transformers would run that type's code in its place, with other results."""
    named = read_settings(folder / "config.json").get("auto_map", {}).values()
    own = [
        name for name in named if isinstance(name, str) and name.rpartition(".")[2] not in dir(transformers)
    ]
    if own:
        raise SetupError(
            f"{folder} needs code of its own ({name_some(own)}), which keybench never runs. "
            "Name another model, or load this one in a method of your own."
        )


def no_safetensors(folder: Path) -> str:
    return (
        f"{folder} has no model.safetensors. Pickles can run code, so none is loaded. "
        "If you trust the model, load it with its own library, save it with save_pretrained, and name that folder."
    )


def read_config(folder: Path) -> Any:
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def read_tokenizer(folder: Path) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    vocabulary = tokenizer.vocab_files_names.values()  # a tokenizer of bytes has none
    if vocabulary and not files_in(folder, ("tokenizer.json", *vocabulary)):
        raise SetupError(
            f"{folder} has no tokenizer files. Save the tokenizer there too, with save_pretrained."
        )
    return tokenizer


def read_network(folder: Path, kind: Kind, dtype: torch.dtype, layers: int | None = None) -> Any:
    """The weights are read here, since a folder's files can direct transformers to a pickle."""
    files = files_in(folder, SAFETENSORS)
    if not files:
        raise SetupError(no_safetensors(folder))
    config = read_config(folder)
    if layers is not None:
        if layers > config.num_hidden_layers:
            raise SetupError(
                f"{folder} has {config.num_hidden_layers} layers, so there is no layer {layers}."
            )
        config.num_hidden_layers = layers
    network = build_network(
        config,
        kind,
        {name: weight for file in files for name, weight in load_file(file).items()},
        dtype,
        folder,
    )
    if kind in ("seq2seq", "causal"):
        network.generation_config = _generation_settings(folder)
    return network


def build_network(config: Any, kind: Kind, weights: dict[str, Any], dtype: torch.dtype, place: object) -> Any:
    """`place` says in messages where the weights came from."""
    table, suitable = _KINDS[kind]
    architectures = getattr(transformers, table)
    if type(config) not in architectures:
        raise SetupError(f"{place} holds a {config.model_type} model. Name {suitable}.")
    architecture = architectures[type(config)]
    with torch.random.fork_rng(devices=[]):  # an unused pooler would draw from the global generator
        network, loading = architecture.from_pretrained(
            None,
            config=config,
            state_dict=weights,
            dtype=dtype,
            # Always named here, since a configuration may name a kernel to download.
            attn_implementation="sdpa" if architecture._supports_sdpa else "eager",
            output_loading_info=True,
        )
    unused = ("pooler.", "decoder.") if kind == "encoder" else ()
    missing = sorted(name for name in loading["missing_keys"] if not name.startswith(unused))
    if missing:
        raise SetupError(
            f"{place} lacks the weights {name_some(missing)}. Fetch it again, or name {suitable}."
        )
    return network.get_encoder() if kind == "encoder" and config.is_encoder_decoder else network


def positions(network: Any) -> int | None:
    """The most tokens that the network has positions for, if it has a limit."""
    most = getattr(network.config, "max_position_embeddings", None)
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    reserved = getattr(table, "padding_idx", None)  # RoBERTa and its kin count from just after this one
    return most if most is None or reserved is None else most - reserved - 1


def window(tokenizer: Any, positions: int | None) -> int:
    """The most tokens that the model is meant to read at once, with the special ones."""
    stated = min(positions or _NO_LIMIT, tokenizer.model_max_length)
    return stated if stated < _NO_LIMIT else _USUAL_WINDOW


def _generation_settings(folder: Path) -> Any:
    if (folder / "generation_config.json").exists():
        return transformers.GenerationConfig.from_pretrained(folder)
    # Older models keep them in config.json, and a loaded configuration has dropped them.
    return transformers.GenerationConfig.from_model_config(read_settings(folder / "config.json"))
