"""Models with random weights, small enough to make in a test. Each function saves one and returns its folder.

They share one tokenizer: the `WORDS` are whole tokens, and other ASCII words are split into characters.
Keyword arguments go to the model's configuration.
"""

import string

import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SPECIAL = {"pad": "[PAD]", "unk": "[UNK]", "cls": "[CLS]", "sep": "[SEP]", "mask": "[MASK]"}
WORDS = ["the", "of", "and", "tide", "moon", "sea", "wave", "power", "water", "river", "energy", "wind"]
_CHARACTERS = string.ascii_lowercase + string.digits
VOCABULARY = [
    *SPECIAL.values(),
    *WORDS,
    *_CHARACTERS,
    *string.punctuation,
    *(f"##{each}" for each in _CHARACTERS),
]
PAD, CLS, SEP = (VOCABULARY.index(SPECIAL[role]) for role in ("pad", "cls", "sep"))
_CHAT = (
    "{% for message in messages %}{{ message.role }} : {{ message.content }} [SEP] {% endfor %}"
    "{% if add_generation_prompt %}assistant : {% endif %}"
)
_BERT = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}


def tokenizer(window, single="[CLS] $A [SEP]", inputs=("input_ids", "attention_mask")):
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

    made = Tokenizer(
        models.WordPiece({token: id_ for id_, token in enumerate(VOCABULARY)}, unk_token="[UNK]")
    )
    made.normalizer, made.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    made.decoder = decoders.WordPiece()
    made.post_processor = processors.TemplateProcessing(
        single, f"{single} $B:1 [SEP]:1", [("[CLS]", CLS), ("[SEP]", SEP)]
    )
    roles = {f"{role}_token": token for role, token in (SPECIAL | {"bos": "[CLS]", "eos": "[SEP]"}).items()}
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=made, model_max_length=window, model_input_names=list(inputs), **roles
    )


def _save(folder, architecture, settings, made_tokenizer):
    ids = {"vocab_size": len(VOCABULARY), "pad_token_id": PAD, "bos_token_id": CLS, "eos_token_id": SEP}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        architecture(architecture.config_class(**ids | settings)).save_pretrained(folder)
    made_tokenizer.save_pretrained(folder)
    return str(folder)


def encoder(folder, window=64, architecture="BertModel", **settings):
    """BERT. As a sentence encoder, it takes the mean of its tokens."""
    sizes = _BERT | {"max_position_embeddings": window, "initializer_range": 0.2}
    return _save(folder, getattr(transformers, architecture), sizes | settings, tokenizer(window))


def classifier(folder, labels=("contradiction", "entailment", "neutral"), window=64, **settings):
    """BERT for pairs of texts."""
    sizes = _BERT | {"max_position_embeddings": window, "initializer_range": 0.5}
    names = {
        "id2label": dict(enumerate(labels)),
        "label2id": {label: id_ for id_, label in enumerate(labels)},
    }
    made = tokenizer(window, inputs=("input_ids", "token_type_ids", "attention_mask"))
    return _save(folder, transformers.BertForSequenceClassification, sizes | names | settings, made)


def bart(folder, window=64, architecture="BartForConditionalGeneration", **settings):
    each_side = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in each_side.items()}
    sizes |= {
        "d_model": 16,
        "max_position_embeddings": window,
        "decoder_start_token_id": SEP,
        "init_std": 0.2,
    }
    return _save(folder, getattr(transformers, architecture), sizes | settings, tokenizer(window))


def pegasus(folder, window=64, **settings):
    return bart(folder, window, "PegasusForConditionalGeneration", **settings)


def t5(folder, window=64, **settings):
    sizes = {
        "d_model": 16,
        "d_kv": 8,
        "d_ff": 32,
        "num_layers": 2,
        "num_heads": 2,
        "decoder_start_token_id": PAD,
    }
    return _save(
        folder, transformers.T5ForConditionalGeneration, sizes | settings, tokenizer(window, "$A [SEP]")
    )


def bytes_t5(folder, window=64):
    """ByT5, whose tokenizer is written in Python."""
    sizes = {"vocab_size": 384, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    made = transformers.ByT5Tokenizer(model_max_length=window)
    return _save(folder, transformers.T5ForConditionalGeneration, sizes, made)


def chat(folder, window=256, **settings):
    """Llama, with a chat template."""
    made = tokenizer(window, "$A")
    made.chat_template = _CHAT
    sizes = _BERT | {"max_position_embeddings": window}
    return _save(folder, transformers.LlamaForCausalLM, sizes | settings, made)
