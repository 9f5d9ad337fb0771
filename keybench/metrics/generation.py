"""The tokens of keyphrase generation papers (Chan et al., 2019), from tokenised and ordinary text alike."""

import regex

from keybench.metrics.folding import UNSPACED_CHARACTER, fold
from keybench.metrics.phrases import PhraseNormalizer

_DIGIT = "<digit>"
_SPOILING = frozenset((",", ".", "<unk>"))
_LETTERS = r"[\p{L}\p{N}\p{M}]+"
# Stops inside a word stay, as in KP20k's 802.11. Hyphens and all other signs only divide words.
_TOKEN = regex.compile(
    rf"{_DIGIT}|<unk>|{UNSPACED_CHARACTER}|{_LETTERS}(?:[.,_]{_LETTERS})*|[.,()'%<>]", regex.V1
)


class GenerationNormalizer(PhraseNormalizer):
    """Splits ordinary text as the papers' data was split, and leaves their data as it is."""

    paragraph_break = " "  # their title and abstract are one run of tokens

    def predicted(self, text: str) -> str:
        """Empty for a phrase with a comma, a free-standing stop or `<unk>`, which is left out at no cost."""
        is_spoilt = ", " in text or not _SPOILING.isdisjoint(text.split())
        return "" if is_spoilt else super().predicted(text)

    def _key(self, tokens: str, text: str) -> str:
        ends_a_sentence = text.rstrip().endswith(".") and text.split()[-1] != "."
        key = tokens.removesuffix(" .") if ends_a_sentence else tokens
        return key.replace(" ", "") if self.is_unspaced else key

    def _split(self, chunk: str) -> list[str]:
        tokens = _TOKEN.findall(fold(chunk, self.language))
        return [_DIGIT if token.isdecimal() else token for token in tokens]
