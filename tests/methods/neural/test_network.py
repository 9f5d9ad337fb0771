import itertools
import math

import pytest

torch = pytest.importorskip("torch")

from keybench.methods.neural.beam import beam_search  # noqa: E402
from keybench.methods.neural.examples import padded  # noqa: E402
from keybench.methods.neural.network import EncoderDecoder  # noqa: E402
from keybench.methods.neural.settings import Parts, Search  # noqa: E402
from keybench.methods.neural.tokens import END, START, UNKNOWN  # noqa: E402
from keybench.models.runtime import NO_NOISE, initialized  # noqa: E402

VOCABULARY = 7  # ids from here on are rare words
SOURCES = [[4, 7, 5, 7, 8, END], [6, END], [5, 5, 7, END]]
ALL_PARTS = [Parts(), Parts(copy=True), Parts(True, True, True)]


def random_network(parts, seed=0):
    network = initialized(lambda: EncoderDecoder(VOCABULARY, 6, 8, 2, parts), seed).cpu().double()
    for parameter in network.requires_grad_(False).parameters():
        parameter *= 2  # so that outputs differ clearly
    return network


def tensors(rows):
    return torch.from_numpy(padded(rows))


def ones(rows):
    return torch.ones(len(rows), dtype=torch.int64)


def after(network, source, prefix):
    memory, decoded = network.encode(tensors([source]), ones([source]))
    for token in [START, *prefix]:
        decoded = network.step(memory, decoded, torch.tensor([[token]]))
    return memory, decoded


def next_probabilities(network, source, prefix):
    return network.probabilities(*after(network, source, prefix))[0, 0]


def log_probability(network, source, output):
    return sum(next_probabilities(network, source, output[:n])[token].log() for n, token in enumerate(output))


@pytest.mark.parametrize("parts", ALL_PARTS)
def test_padding_changes_nothing(parts):
    network, targets = random_network(parts), [[7, END], [4, 6, 9, 5, END], [END]]
    together, terms = network.loss(tensors(SOURCES), tensors(targets), ones(SOURCES), NO_NOISE)
    alone = [
        network.loss(tensors([source]), tensors([target]), ones([source]), NO_NOISE)[0]
        for source, target in zip(SOURCES, targets, strict=True)
    ]
    assert (float(together), terms) == (pytest.approx(float(sum(alone)), abs=1e-10), 8)
    assert beam_search(network, tensors(SOURCES), ones(SOURCES), Search(), 6) == [
        beam_search(network, tensors([source]), ones([source]), Search(), 6)[0] for source in SOURCES
    ]


def test_generating_and_copying_share_one_softmax():
    network = random_network(Parts(copy=True))
    for parameter in network.parameters():
        parameter.zero_()
    # Every score is 0, so each of the 7 words and 6 positions has 1/13. Word 4 is both, and 7 is there twice.
    assert (13 * next_probabilities(network, SOURCES[0], [])).tolist() == pytest.approx(
        [1, 1, 1, 2, 2, 2, 1, 2, 1]
    )


def test_a_rare_word_is_scored_as_a_copy_or_else_as_unknown():
    network, source = random_network(Parts(copy=True)), SOURCES[0]
    loss, _ = network.loss(tensors([source]), tensors([[7, 4, 9, END]]), ones([source]), NO_NOISE)
    assert float(loss) == pytest.approx(-float(log_probability(network, source, [7, 4, UNKNOWN, END])))


def test_the_selective_read_tells_rare_words_apart():
    def after_each(parts):
        return [after(random_network(parts), SOURCES[0], [rare])[1].hidden for rare in (7, 8)]

    assert not torch.allclose(*after_each(Parts(copy=True)))
    assert torch.equal(*after_each(Parts()))


@pytest.mark.parametrize(("parts", "seed"), list(itertools.product(ALL_PARTS, range(3))))
def test_a_beam_of_one_equals_greedy_search(parts, seed):
    network = random_network(parts, seed)

    def greedy(source):
        output = []
        while len(output) < 6:
            token = END + int(next_probabilities(network, source, output)[END:].argmax())
            if token == END:
                break
            output.append(token)
        return output

    search = Search(beam=1, no_repeat=0, min_tokens=0)
    assert beam_search(network, tensors(SOURCES), ones(SOURCES), search, 6) == list(map(greedy, SOURCES))


@pytest.mark.parametrize(("penalty", "no_repeat", "min_tokens"), [(0, 0, 0), (1, 0, 1), (2, 1, 0), (1, 2, 2)])
def test_a_wide_beam_finds_the_best_of_all_outputs(penalty, no_repeat, min_tokens):
    network, source, limit = random_network(Parts(copy=True), seed=1), SOURCES[2], 3

    def score(output):
        runs = [output[start : start + no_repeat] for start in range(len(output) - no_repeat + 1)]
        if no_repeat and len(set(runs)) < len(runs):
            return -math.inf
        ended = [*output, END][:limit]
        return log_probability(network, source, ended) / len(ended) ** penalty

    outputs = (
        each for n in range(min_tokens, limit + 1) for each in itertools.product(range(4, 8), repeat=n)
    )
    search = Search(100, penalty, no_repeat, min_tokens)
    assert beam_search(network, tensors([source]), ones([source]), search, limit) == [
        list(max(outputs, key=score))
    ]
