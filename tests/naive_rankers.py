"""PromptRank and MDERank as their papers define them, with one plain pass of the model for each candidate."""

import torch


@torch.inference_mode()
def promptrank(network, tokenizer, text, places, neighbours=False):
    """`places` has the index of each phrase's first token."""
    words = text.split()[:512]
    source = tokenizer(
        f'Book:"{" ".join(words)}"', truncation=True, max_length=512, return_tensors="pt"
    ).input_ids
    first = len(tokenizer.tokenize("This book mainly talks about")) - neighbours
    scores = {}
    for phrase, place in places.items():
        target = f"This book mainly talks about {phrase.lower()}"
        ids = tokenizer(f"{target} .").input_ids[:-2] if neighbours else tokenizer(target).input_ids[:-1]
        ids[0] = network.config.decoder_start_token_id
        logits = network(input_ids=source, decoder_input_ids=torch.tensor([ids])).logits[0].log_softmax(-1)
        total = sum(logits[index - 1, ids[index]].item() for index in range(first, len(ids)))
        scores[phrase] = total / (len(ids) - first) ** 0.6 * (place / len(words) + 1.2e8 / len(words) ** 3)
    return scores


@torch.inference_mode()
def mderank(network, tokenizer, text, phrases, as_published=False):
    """As published, every pass is padded to 512 tokens, and the whole text is embedded anew for each phrase."""

    def embedding(tokens):
        padding = [tokenizer.pad_token] * (512 - len(tokens) if as_published else 0)
        ids = torch.tensor([tokenizer.convert_tokens_to_ids(tokens + padding)])
        states = network(input_ids=ids, attention_mask=ids != tokenizer.pad_token_id).last_hidden_state
        return states[0, : len(tokens)].amax(0).double()

    tokens = tokenizer.convert_ids_to_tokens(tokenizer(text, truncation=True, max_length=512).input_ids)
    whole, scores = None, {}
    for phrase in phrases:
        pieces, masked = tokenizer.tokenize(phrase), list(tokens)
        for start in range(len(tokens) - len(pieces)):
            after = start + len(pieces)
            if tokens[start:after] == pieces and not tokens[after].startswith("##"):
                masked[start:after] = [tokenizer.mask_token] * len(pieces)
        if whole is None or as_published:
            whole = embedding(tokens)
        scores[phrase] = 1 - torch.cosine_similarity(embedding(masked), whole, dim=0).item()
    return scores
