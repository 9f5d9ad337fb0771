from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from keybench.models import batching

lengths_lists = st.lists(st.integers(1, 80), max_size=60)


@given(lengths_lists, st.integers(1, 300))
def test_padded_batches_hold_each_row_once_within_the_limit(lengths, tokens):
    batches = list(batching.by_length(lengths, tokens))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        own = [lengths[index] for index in batch]
        size = max(own) * len(own)
        assert size <= tokens or len(own) == 1
        assert size - sum(own) <= 8 + 0.03 * size


@given(lengths_lists, st.integers(1, 300))
def test_packed_batches_hold_each_row_once_and_pass_the_limit_by_less_than_a_row(lengths, tokens):
    batches = list(batching.end_to_end(lengths, tokens))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(sum(lengths[index] for index in batch[1:]) < tokens for batch in batches)


@given(st.integers(0, 500), st.integers(1, 40), st.integers(0, 20))
def test_windows_cover_the_text_evenly_with_the_overlap(length, step, overlap):
    windows = batching.windows(length, step + overlap, overlap)
    sizes = [end - start for start, end in windows]
    assert (windows[0][0], windows[-1][1]) == (0, length)
    assert max(sizes) <= min(step + overlap, min(sizes) + 1)
    assert all(end - start == overlap for (_, end), (start, _) in pairwise(windows))
    assert len(windows) == 1 or (len(windows) - 1) * step + overlap < length


def test_padding_is_on_the_right_and_masked():
    ids, mask = batching.padded([[5], [6, 7]], 1)
    assert (ids.tolist(), mask.tolist()) == ([[5, 1], [6, 7]], [[1, 0], [1, 1]])
