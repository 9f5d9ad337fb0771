"""From texts to arrays of numbered stems."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from keybench.arrays import Ints, bounds_of_sizes
from keybench.metrics.rouge.arrays import Texts, lengths_of, spread, starts_of
from keybench.metrics.rouge.tokens import Tokenizer, sentences

_BYTES_KEPT = 1_000_000  # of distinct chunks, from one call to the next


class Encoder:
    """Tokenizes and stems each distinct chunk once. A chunk is a stretch that ends in a space or a line break."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._forget()

    def encode(self, texts: Sequence[str], by_sentence: bool = False) -> Texts:
        """A stem's number holds for one call."""
        if len(self._known) > _BYTES_KEPT:
            self._forget()
        protocol, known = self._tokenizer.protocol, len(self._sizes)
        if protocol.max_words or protocol.max_bytes:
            texts = list(map(self._tokenizer.limited, texts))
        if by_sentence and protocol.sentences == "auto":
            texts = ["\n".join(sentences(text, self._tokenizer.language)) for text in texts]
        encoded = [text.encode("utf-8", "surrogatepass") + b"\n" for text in texts]
        content = b"".join([self._known, *encoded])  # known chunks come first, and so keep their numbers
        codes = np.frombuffer(content, np.uint8)
        ends = ((codes == ord(" ")) | (codes == ord("\n"))).nonzero()[0]
        line_ends = (codes[ends[known:]] == ord("\n")).nonzero()[0]  # in chunks
        text_starts = len(self._known) + bounds_of_sizes(lengths_of(encoded))
        first_line = ends[known + line_ends].searchsorted(text_starts)

        chunk = self._numbered(content, np.append(0, ends + 1))[known:]
        sizes = self._sizes[chunk]
        _, places = spread(starts_of(self._sizes)[chunk], sizes)
        return Texts(self._terms[places], np.append(0, sizes.cumsum()[line_ends]), first_line)

    def _forget(self) -> None:
        self._known = b""  # the distinct chunks, end to end
        self._terms = self._sizes = np.arange(0)  # their stems' numbers, and how many each chunk has
        self._stem_numbers: dict[str, int] = defaultdict(count().__next__)

    def _numbered(self, content: bytes, bounds: Ints) -> Ints:
        """Arrow reads the chunks where they lie, so only a new one becomes a Python object."""
        import pyarrow as pa

        buffers = [None, pa.py_buffer(bounds), pa.py_buffer(content)]
        numbered = pa.Array.from_buffers(pa.large_binary(), len(bounds) - 1, buffers).dictionary_encode()
        self._learn(numbered.dictionary[len(self._sizes) :].to_pylist())
        return numbered.indices.to_numpy().astype(np.int64)

    def _learn(self, chunks: list[bytes]) -> None:
        stems, sizes = self._tokenizer.stems([chunk.decode("utf-8", "surrogatepass") for chunk in chunks])
        terms = np.fromiter(map(self._stem_numbers.__getitem__, stems), np.int64)
        self._known += b"".join(chunks)
        self._terms, self._sizes = np.append(self._terms, terms), np.append(self._sizes, sizes)
