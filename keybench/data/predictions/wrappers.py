"""What a language model writes around its answer: fences, labels and remarks."""

import ast
import json
import re
from collections.abc import Mapping, Set
from contextlib import suppress
from numbers import Real
from textwrap import dedent
from typing import Any

from keybench.data import markers
from keybench.data.keyword_lines import KEYWORDS
from keybench.data.predictions.marks import MARKER, are_marked, with_bullets, without_scores
from keybench.data.predictions.origin import Origin
from keybench.data.predictions.turns import spoken
from keybench.data.read.cells import are_tokens, as_list, as_text
from keybench.data.read.columns import folded
from keybench.errors import InputError

_PLAIN_WORDS = re.compile(
    r"(?:[a-z\d ;]++|<(?:digit|peos|unk)>)*+"
)  # as most decoders write, with nothing around
_KEY = rf"(?i:{KEYWORDS}|key (?:concepts|topics|ideas))"
_OPENER = (
    r"(?:(?:Sure|Certainly|Of course|Absolutely|Okay|OK|Sorry|Unfortunately)[,.!]|Here(?: are| is|['’]s)"
    r"|Below (?:are|is)|Based on the|The (?:following|above)|These|This (?:list|text)|Let me|Hope th|Feel free"
    r"|If you|Would you|Please|Note(?::| that)|As an AI|I['’](?:m|ve)|I (?:am|apologi|can|could|do|have|hope)"
    r"|No key\w{0,8} (?:were|found|could)|以下是|以上|希望这|抱歉)"
)
_REMARK = re.compile(rf"[*_(]*+{_OPENER}")
_LABEL = re.compile(
    rf"[*_#\s]*+(?:(?:{_OPENER}[^:\n]{{0,200}}?|(?:[\w-]++ ){{0,4}}){_KEY}"
    r"(?: (?:are|include|for|from|of|in|that|I|extracted)\b[^:\n]{0,200}| \([^:\n]{0,200}\))?"
    r"|(?:Final )?[Aa]nswer|Assistant|Response|Results?|Output|Tags|Topics"
    r"|Here(?: are| is|['’]s) [\w ]++|[^\s:：]{0,40}关键[词字][^\s:：]{0,40})"
    rf"[*_]{{0,3}}\s?[:：=]\**+\s*+|The (?:[\w-]++ ){{0,3}}{_KEY} (?:are|include) |{_KEY} [-–—] "
)
_SUMMARY_LABEL = re.compile(
    rf"[*#\s]*+(?:{_OPENER}[^:\n]{{0,200}}\bsummary\b[^:\n]{{0,200}}+:"
    r"|(?i:summary|tl;? ?dr)\**+(?::|(?=\n))|(?:Sure|Certainly|Of course)!)\**+\s*+(?=\S)"
)
_CLOSING_OFFER = re.compile(r"\n\n(?:Let me know|Would you like|Feel free|(?:I h|H)ope this)[^\n]{0,200}+\Z")
_PRESENT_OR_ABSENT = re.compile(
    rf"(?:\A|[;.\n] ?)\*{{0,2}}(?i:present|absent)(?: {_KEY})?\*{{0,2}}:\*{{0,2}} (?=\S)"
)
_HEADING = re.compile(rf"#{{1,6}} .*|[-*_=]{{3,}}+|.*[:：]\**+|\**+{_KEY}\**+")
_ASIDE = re.compile(r"\([^()]*+\)")
_SENTENCE_END = re.compile(r"[.!?。！？][*_)]*+\W?$")
_FENCE_LANGUAGE = re.compile(r"\A(?:\w*+[ \t]*+\n|json)")
_BLOCK_QUOTE = re.compile(r"^> ", re.MULTILINE)
# Around the whole of a text, and nowhere inside it. A bare `__init__` is a name.
_ENCLOSURE = re.compile(
    r"(?:(?P<stars>\*{1,3})(?=[^\s*])(?P<bold>(?:(?!(?P=stars)).)++\*?)(?P=stars)"
    r"|(?P<lines>__?)(?=[^_\s]++\s)(?P<italic>[^_]++)(?P=lines)|`(?P<code>[^`]++)`"
    r"|<(?P<tag>\w++)>(?P<tagged>[^<>]*+)</(?P=tag)>|\[(?P<link>[^\[\]]++)\]\(http[^()\s]*+\)"
    r"|\$?(?:\\(?:boxed|emph|text(?:bf|it)?))?\{(?![\s\"'])(?P<braced>[^{}:]++)\}\$?)\.?",
    re.DOTALL,
)
_QUOTED_WHOLE = re.compile(r"""(?:["“]([^"“”]++)["”]|['‘]([^'‘’]++)['’]|\(([^()]++)\))\.?""")
_UNREADABLE = re.compile(r"""^[ \t]*+(?:\{\s*+["']|\|.*\|$)|```|\[\s*+"[^"\n]*+",""", re.MULTILINE)
_PAIRS = re.compile(r"""\(["'][^()]*+\),\s*+\(""")  # of a phrase and its score
_QUOTED = re.compile(r'["“]([^"“”\n]++)["”]')
_ONLY_QUOTED = re.compile(rf"(?:{_QUOTED.pattern}[\s,;.]*+(?:and )?){{2,}}")
_INLINE_NUMBER = re.compile(r"(?:^|[,;]?(?<!\s)\s++|[，；])\(?(\d{1,3})[.)、](?:\s++|(?=\D))")
_LIST_KEYS = ("keyphrases", "keywords", "keyterms", "phrases")
_SUMMARY_KEYS = ("summary", "summarytext", "generatedtext", "tldr")
_PROSE_WORDS = 8
_DEEPEST = 4  # wrappers inside one another


def unwrapped(output: Any, origin: Origin) -> list[Any] | str:
    """The answer's entries or, where only separators divide them, its text."""
    if isinstance(output, str) and _PLAIN_WORDS.fullmatch(output):
        return output.strip()
    if isinstance(output, Set):
        raise InputError(f"{origin.place} is a set, which has no order. Give a list, best first.")
    for _ in range(_DEEPEST):
        if isinstance(output, Mapping):
            output = _only_list(output, origin)
        elif (entries := as_list(output)) is not None:
            return entries
        elif not isinstance(output, str):
            break
        else:
            text = _body(as_text(output, origin.place, "answer"), origin)
            if (output := _structure(text)) is None:
                return _written_out(text, origin)
    raise origin.unclear(output, "is neither a list of keyphrases nor a text that holds one")


def bare_summary(output: Any, origin: Origin) -> str:
    """Without reasoning, special tokens, a fence, JSON or a label such as "Here is a summary:"."""
    text = _unfenced(spoken(summary_text(output, origin), origin), whole=True)
    if text.startswith("{") and isinstance(record := _structure(text), Mapping):
        text = summary_text(record, origin)
    text = markers.without_markers(text)
    if (offer := _CLOSING_OFFER.search(text)) and not origin.holds(offer[0]):
        text = text[: offer.start()]
    label = _SUMMARY_LABEL.match(text)
    return text[label.end() :] if label and not origin.holds(text[: label.end() + 20]) else text


def summary_text(output: Any, origin: Origin) -> str:
    """A list is the summary's sentences, or its tokens. A record holds it under a name such as `summary`."""
    entries = as_list(output)
    if entries and len(entries) == 1 and isinstance(entries[0], Mapping):  # as transformers' pipelines answer
        output = entries[0]
    if isinstance(output, Mapping):
        named = [entry for key, entry in output.items() if folded(key) in _SUMMARY_KEYS]
        output = named[0] if len(named) == 1 else output
        entries = as_list(output)
    parts = [output] if entries is None else entries
    if isinstance(output, Set) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"{origin.place}: a summary is a text or a list of sentences, not {output!r:.80}.")
    texts = [as_text(part, origin.place, "summary") for part in parts]
    return (" " if are_tokens(texts, 4) else "\n").join(texts)


def is_cut_answer(entries: list[Any], origin: Origin) -> bool:
    """Whether the list is a raw answer that was split as it came, with its label, remarks or brackets."""
    if len(entries) < 2 or not all(isinstance(entry, str) for entry in entries):
        return False
    first, last = entries[0].strip(), entries[-1].strip()
    is_opened = first.startswith(("```", "['", '["')) and not first.endswith("]")
    is_labelled = bool(_LABEL.match(first)) or first.endswith(":")
    has_remark = any(_REMARK.match(each) and _is_remark(each, False) for each in (first, last))
    return (is_opened or is_labelled or has_remark) and not origin.holds(first, last)


def unenclosed(text: str) -> str:
    """Without emphasis, backticks, braces or a pair of tags around all of it."""
    for _ in range(_DEEPEST):
        if not (found := _ENCLOSURE.fullmatch(text)):
            break
        text = found[found.lastgroup or 0].strip()
    return text


def _only_list(record: Mapping[Any, Any], origin: Origin) -> Any:
    named = [entry for key, entry in record.items() if folded(key) in _LIST_KEYS]
    inner = named or [entry for entry in record.values() if isinstance(entry, list)]
    scores = [entry for entry in record.values() if isinstance(entry, Real)]
    if len(scores) == len(record) > 1 and sorted(scores) in (scores, scores[::-1]):  # {phrase: score}, ranked
        return list(record.items())
    if len(inner) != 1 or inner[0] is None:
        raise origin.unclear(record, "doesn't hold exactly one list of keyphrases")
    return inner[0]


def _structure(text: str) -> list[Any] | dict[Any, Any] | None:
    """The list or record that the text spells out, as JSON or as Python prints it."""
    if (entries := as_list(f"[{text}]" if _PAIRS.match(text) else text)) is not None:
        return entries
    for parse in (json.loads, ast.literal_eval) if text.startswith(("[", "{")) else ():  # neither runs code
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(parsed := parse(text), list | dict):
                return parsed
    return None


def _written_out(text: str, origin: Origin) -> list[str] | str:
    if _UNREADABLE.search(text):
        raise origin.unclear(text, "holds a table, or JSON or markup that can't be read")
    if _ONLY_QUOTED.fullmatch(text):
        return [phrase.strip(", ") for phrase in _QUOTED.findall(text.replace('."', '"'))]
    if quoted := _QUOTED_WHOLE.fullmatch(text):
        inside = quoted[quoted.lastindex or 0]
        if origin.holds(inside):
            return [inside]
        text = inside
    return _items(text, origin) or text.replace(",\n", ", ")


def _unfenced(text: str, whole: bool = False) -> str:
    """What the only code fence holds. With `whole`, only if nothing stands outside it."""
    pieces = text.split("```")
    if len(pieces) != 3 or (whole and (pieces[0] or pieces[2])):
        return text
    return _FENCE_LANGUAGE.sub("", pieces[1]).strip("\n")


def _body(answer: str, origin: Origin) -> str:
    """Without reasoning, a code fence, a label, and the remarks before and after the list."""
    text = unenclosed(_BLOCK_QUOTE.sub("", _unfenced(spoken(answer, origin))))
    if len(parts := _PRESENT_OR_ABSENT.split(text)) == 3:
        text = f"{parts[0]}\n{parts[1]} <peos> {parts[2]}"
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and _ASIDE.fullmatch(lines[-1]) and not _ASIDE.fullmatch(lines[0]):
        lines.pop()
    has_list = len(lines) > 1 and _has_list(lines)
    first = 0
    while first < len(lines):
        lines[first] = _unlabelled(lines[first])
        if lines[first].strip() and not _is_remark(lines[first], has_list):
            break
        first += 1
    while len(lines) > first and _is_remark(lines[-1], has_list):
        lines.pop()
    if len(lines) == first > 0 and not _LABEL.fullmatch(text):
        raise origin.unclear(text, "is a remark, and holds no keyphrases")
    return unenclosed(dedent("\n".join(lines[first:])).strip())


def _has_list(lines: list[str]) -> bool:
    """Whether the lines hold a marked list, or JSON."""
    return sum(bool(MARKER.match(line.lstrip())) for line in lines) > 1 or any(
        line.startswith(("[", "{")) and (len(line) == 1 or '"' in line) for line in map(_unlabelled, lines)
    )


def _unlabelled(line: str) -> str:
    label = _LABEL.match(line)
    return line[label.end() :] if label else line


def _is_remark(line: str, beside_a_list: bool) -> bool:
    """Beside a marked list, any sentence is one. Elsewhere "A, B." is the list, so its opening must show it."""
    line = line.strip()
    if MARKER.match(line) or line.startswith(("[", "{", "]", "}", '"')):
        return False
    is_opened_so = bool(_REMARK.match(line))
    if _HEADING.fullmatch(line) and (is_opened_so or ";" not in line):
        return True
    if not (is_opened_so or beside_a_list):
        return False
    is_sentence = bool(_SENTENCE_END.search(line)) or len(line.split()) >= _PROSE_WORDS
    return is_sentence or line.lstrip("*_(").startswith(("Note:", "Let me know", "Hope th", "Feel free"))


def _items(text: str, origin: Origin) -> list[str]:
    """The items, with their markers, of a list that has bullets or numbers. Empty for any other text."""
    lines = text.split("\n")
    if len(lines) == 1:
        return _inline_items(text)
    if (plain := with_bullets(without_scores(lines))) != lines and not origin.holds(*lines):
        return plain
    marked = [line for line in lines if MARKER.match(line.lstrip())]
    if not are_marked([line.lstrip() for line in marked]):
        for line in lines:
            is_prose = _SENTENCE_END.search(line) and len(line.split()) > 3
            if is_prose or _HEADING.fullmatch(line.strip()):
                raise origin.unclear(line, "could be a remark or hold keyphrases")
        return []
    depths = [len(line) - len(line.lstrip()) for line in marked]
    if max(depths) - min(depths) > 1:
        raise origin.unclear(text, "is a nested list, in which either level could be the keyphrases")
    for line in lines:
        is_explanation = line.startswith("  ") and _is_remark(line, True)
        if not (MARKER.match(line.lstrip()) or is_explanation or _HEADING.fullmatch(line.strip())):
            raise origin.unclear(line, "could be a keyphrase or a remark, since the other lines are marked")
    return [line.strip() for line in marked]


def _inline_items(line: str) -> list[str]:
    """Of "1. tide 2. moon"."""
    if not _INLINE_NUMBER.match(line):
        return []
    _, *parts = _INLINE_NUMBER.split(line)
    numbers, items = parts[::2], parts[1::2]
    if len(numbers) < 2 or list(map(int, numbers)) != [*range(1, len(numbers) + 1)]:
        return []
    return [f"{number}. {item}" for number, item in zip(numbers, items, strict=True)]
