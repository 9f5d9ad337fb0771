"""The control tokens that published outputs and tokenised data sets hold, which are no words of the text."""

import re

# `<t>` and `<s>` open a sentence, so they never end a word: `list<t>` and `Set<S>` are text.
_OPENING = r"<(?<!\w<)[tsS]>"
_BETWEEN_SENTENCES = r"</[tsSq]>|<[qn]>|</?sent>|<br ?/?>|<S_SEP>|\[X_SEP\]|\[unused[012]\]"
_OF_MODELS = (
    r"<(?i:p?eos|[bs]os|sep|pad|cls|eot)>|<extra_id_\d{1,2}>|\[(?:CLS|SEP|PAD|[BE]OS|START|STOP)\]"
    r"|<\|(?:endoftext|end_of_text|im_end|eot_id)\|>"
)
# Every alternative starts with a bracket, which lets the search skip all other characters.
MARKER = re.compile(f"{_OPENING}|{_BETWEEN_SENTENCES}|{_OF_MODELS}")
_END_OF_TITLE = re.compile("<eos>", re.IGNORECASE)


def between_markers(text: str) -> list[str]:
    """The stretches that markers divide a text into, trimmed, without the empty ones."""
    return [stretch for piece in MARKER.split(text) if (stretch := piece.strip())]


def has_markers(text: str) -> bool:
    return ("<" in text or "[" in text) and MARKER.search(text) is not None


def without_markers(text: str, separator: str = "\n") -> str:
    """The text with a line break for each run of markers inside it. A text without any stays as it is."""
    return separator.join(between_markers(text)) if has_markers(text) else text


def title_and_text(text: str) -> tuple[str, str]:
    """The two parts of `title <eos> abstract`, without markers. Any other text has no title."""
    title, *rest = _END_OF_TITLE.split(text)
    if len(rest) != 1 or not rest[0].strip():
        return "", without_markers(text)
    return without_markers(title, " ").strip(), without_markers(rest[0]).strip()
