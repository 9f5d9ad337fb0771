"""The list of keyphrases or the summary inside a language model's answer, without the words and wrappers around it."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from textwrap import dedent
from typing import Any

from keybench.data.keyword_lines import KEYWORDS
from keybench.data.read.cells import as_list, as_text
from keybench.data.read.columns import folded
from keybench.errors import InputError

MARKER = re.compile(
    r"(?:[-*+•·–]\s+|•|\(?[a-z]\)\s+"
    r"|\*{0,2}(?i:key ?(?:word|phrase) )?\(?(?P<number>\d{1,3})(?:[.):]\*{0,2}\s+|[、)）．]|\.(?!\d)))(?=\S)"
)
_KEY = rf"(?i:{KEYWORDS}|key (?:concepts|topics|ideas))"
_OPENER = (
    r"(?:(?:Sure|Certainly|Of course|Absolutely|Okay|OK|Sorry|Unfortunately)[,.!]|Here(?: are| is|['’]s)"
    r"|Below (?:are|is)|Based on the|The (?:following|above)|These|This (?:list|text)|Let me|Hope th|Feel free"
    r"|If you|Would you|Please|Note(?::| that)|As an AI|I['’](?:m|ve)|I (?:am|apologi|can|could|do|have|hope)"
    r"|No key\w* (?:were|found|could)|以下是|以上|希望这|抱歉)"
)
_REMARK = re.compile(rf"[*_(]*{_OPENER}")
_LABEL = re.compile(
    rf"[*#\s]*(?:(?:{_OPENER}[^:\n]*?|(?:[\w-]+ ){{0,4}}){_KEY}"
    r"(?: (?:are|include|for|from|of|in|that|I|extracted)\b[^:\n]*| \([^:\n]*\))?"
    r"|Answer|Output|Tags|Topics|Here(?: are| is|['’]s) [\w ]+|[^\s:：]*关键[词字][^\s:：]*)"
    rf"\**\s?[:：=]\**\s*|The (?:[\w-]+ ){{0,3}}{_KEY} (?:are|include) "
)
_HEADING = re.compile(r"#{1,6} .*|[-*_=]{3,}|.*[:：]\**|\**" + _KEY + r"\**")
_SENTENCE_END = re.compile(r"[.!?。！？][*_)]*\W?$")
_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_END_TOKENS = re.compile(r"\A(?:<s>|<pad>)+|(?:\s*(?:</s>|<pad>|<eos>|<end_of_turn>|<\|\w+\|>))++\Z")
_SUMMARY_LABEL = re.compile(rf"\A[*#\s]*(?:{_OPENER}[^:\n]*\bsummary\b[^:\n]*|Summary)\**:\**\s*(?=\S)")
_TAGGED = re.compile(r"<(\w+)>([^<>]*)</\1>")
_FENCED = re.compile(r"```(?:\w*[ \t]*\n|json)?(.*?)```", re.DOTALL)
_UNREADABLE = re.compile(r"""^\s*(?:\{\s*["']|\|.*\|$|<think)|```|\[\s*"[^"\n]*",""", re.MULTILINE)
_QUOTED = re.compile(r'["“]([^"“”\n]+)["”]')
_ONLY_QUOTED = re.compile(rf"(?:{_QUOTED.pattern}[\s,;.]*(?:and )?){{2,}}")
_INLINE_NUMBER = re.compile(r"(?:^|[,;]?\s+|[，；])\(?(\d{1,3})[.)、](?:\s+|(?=\D))")
_LIST_KEYS = ("keyphrases", "keywords", "keyterms", "phrases")
_PROSE_WORDS = 8


def unclear(place: str, value: Any, doubt: str) -> InputError:
    return InputError(
        f"{place}: {value!r:.80} {doubt}. Write the row's phrases as a JSON list, one to an entry, or [] for none."
    )


def unwrapped(value: Any, place: str) -> list[Any] | str:
    """The answer's entries or, where only separators divide them, its text."""
    if isinstance(value, Mapping):
        named = [entry for key, entry in value.items() if folded(key) in _LIST_KEYS]
        inner = named or [entry for entry in value.values() if isinstance(entry, list)]
        if len(inner) != 1 or inner[0] is None:
            raise unclear(place, value, "doesn't hold exactly one list of keyphrases")
        return unwrapped(inner[0], place)
    if (entries := as_list(value)) is not None:
        return entries
    text = _body(as_text(value, place, "list of keyphrases"), place)
    if (entries := as_list(text)) is not None:
        return entries
    if text.startswith(("[", "{")):
        for parse in json.loads, ast.literal_eval:  # neither runs code
            parsed = None
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                parsed = parse(text)
            if isinstance(parsed, list | dict):
                return unwrapped(parsed, place)
    if _UNREADABLE.search(text):
        raise unclear(place, text, "holds a table, or JSON or markup that can't be read")
    if _ONLY_QUOTED.fullmatch(text):
        return [phrase.strip(", ") for phrase in _QUOTED.findall(text.replace('."', '"'))]
    return _items(text, place) or text.replace(",\n", ", ")


def bare_summary(answer: str) -> str:
    """Without reasoning, end tokens or a label such as "Here is a summary:"."""
    return _SUMMARY_LABEL.sub("", _spoken(answer))


def are_marked(items: list[str]) -> bool:
    """Whether there are several items, all marked, and any numbers start at 1: "3. Liga" starts no list."""
    if len(items) < 2 or not (first := MARKER.match(items[0])):
        return False
    return first["number"] in (None, "0", "1") and all(map(MARKER.match, items))


def _spoken(answer: str) -> str:
    return _END_TOKENS.sub("", _THOUGHTS.sub("", answer).strip()).strip() if "<" in answer else answer


def _body(answer: str, place: str) -> str:
    """Without reasoning, a code fence, a label, and the remarks before and after the list."""
    text = _spoken(answer)
    if len(fenced := _FENCED.findall(text)) == 1:
        text = fenced[0]
    if tagged := _TAGGED.fullmatch(text):
        text = tagged[2]
    lines = [line for line in text.split("\n") if line.strip()]
    has_list = sum(bool(MARKER.match(line.lstrip())) for line in lines) > 1 or any(
        line.startswith(("[", "{")) and (len(line) == 1 or '"' in line)
        for line in (_LABEL.sub("", each, count=1) for each in lines)
    )
    while lines:
        if label := _LABEL.match(lines[0]):
            lines[0] = lines[0][label.end() :]
        if lines[0].strip() and not _is_remark(lines[0], has_list):
            break
        del lines[0]
    while lines and _is_remark(lines[-1], has_list):
        lines.pop()
    if text and not lines and not _LABEL.fullmatch(text):
        raise unclear(place, text, "is a remark, and holds no keyphrases")
    return dedent("\n".join(lines)).strip()


def _is_remark(line: str, beside_a_list: bool) -> bool:
    """Beside a marked list, any sentence is one. Elsewhere "A, B." is the list, so its opening must show it."""
    line = line.strip()
    if MARKER.match(line) or line.startswith(("[", "{", "]", "}", '"')):
        return False
    if _HEADING.fullmatch(line):
        return True
    is_sentence = bool(_SENTENCE_END.search(line)) or len(line.split()) >= _PROSE_WORDS
    if _REMARK.match(line):
        return is_sentence or line.lstrip("*_(").startswith(("Note:", "Let me know", "Hope th", "Feel free"))
    return is_sentence and beside_a_list


def _items(text: str, place: str) -> list[str]:
    """The items, with their markers, of a list that has bullets or numbers. Empty for any other text."""
    lines = text.split("\n")
    if len(lines) == 1:
        before, *parts = _INLINE_NUMBER.split(text)
        if not before and len(parts) > 2 and list(map(int, parts[::2])) == [*range(1, len(parts) // 2 + 1)]:
            return [f"{number}. {item}" for number, item in zip(parts[::2], parts[1::2], strict=True)]
        return []
    marked = [line for line in lines if MARKER.match(line.lstrip())]
    if not are_marked([line.lstrip() for line in marked]):
        for line in lines:
            is_prose = _SENTENCE_END.search(line) and len(line.split()) > 3
            if is_prose or _HEADING.fullmatch(line.strip()):
                raise unclear(place, line, "could be a remark or hold keyphrases")
        return []
    depths = [len(line) - len(line.lstrip()) for line in marked]
    if max(depths) - min(depths) > 1:
        raise unclear(place, text, "is a nested list, in which either level could be the keyphrases")
    for line in lines:
        is_explanation = line.startswith("  ") and _is_remark(line, True)
        if not (MARKER.match(line.lstrip()) or is_explanation or _HEADING.fullmatch(line.strip())):
            raise unclear(place, line, "could be a keyphrase or a remark, since the other lines are marked")
    return [line.strip() for line in marked]
