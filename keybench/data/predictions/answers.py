"""The one parser of a system's answers, whether they come from a file, a list, a function or a model."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from keybench.data.predictions.marks import are_marked
from keybench.data.predictions.origin import Origin
from keybench.data.predictions.phrases import phrase_texts, undecorated, without_stop, without_tokens
from keybench.data.predictions.wrappers import bare_summary, is_cut_answer, summary_text, unwrapped
from keybench.data.read.cells import as_list
from keybench.data.read.columns import ReadOptions
from keybench.data.read.phrase_lists import count_separators, split_cells
from keybench.data.tasks import Task
from keybench.errors import InputError

Value = TypeVar("Value")

_PLACE = "The answer"
_CURE = "Name the separator with --separator, or give the phrases as JSON lists."
_SEMICOLON = re.compile("[;；]")
_LAST_OF_A_SERIES = re.compile(r"[,;] and ")
# A program that joins phrases with a bare ";" doesn't pair their brackets or quotes.
_JOINED_BY_PROGRAM = re.compile(r"(?!\[)[^;\n]*+(?:;(?! )[^;\n]*+)++")
_SPACING = re.compile(r"[\s;；,，、|·/]++|(?i:<sep>|\[sep\])")


class Parsed(NamedTuple, Generic[Value]):
    value: Value  # the phrases, best first, or the summary
    was_cleaned: bool  # whether more than separators and scores had to be taken away


class Habits(NamedTuple):
    """What a system's other answers show about one that is too short to show it."""

    separator: str | None  # the one that the user named, if the system uses it
    semicolons: int  # answers that have one
    commas: int  # answers that have commas and no semicolon
    marks_lists: bool  # with numbers or bullets
    wraps_texts: bool  # as in ["tide, moon"]


def parse_keyphrases(output: Any, text: str = "") -> Parsed[list[str]]:
    """The phrases in a raw answer, a list or a record. `text` is what the system read."""
    return raised(parse_answers([output], [text], "keyphrases")[0])


def parse_summary(output: Any, text: str = "") -> Parsed[str]:
    return _summary(output, Origin(_PLACE, text))


def parse_answers(
    outputs: Sequence[Any],
    texts: Sequence[str],
    task: Task,
    places: Sequence[str] | None = None,
    separator: str | None = None,
) -> list[Parsed[Any] | InputError]:
    """All of one system's answers, read by its habits. One that can't be read gives its error in its place."""
    outputs = [list(output) if isinstance(output, Iterator) else output for output in outputs]
    origins = list(map(Origin, places or [_PLACE] * len(texts), texts))
    if task == "summaries":
        return [_attempt(_summary, *pair) for pair in zip(outputs, origins, strict=True)]
    bodies = [_attempt(unwrapped, *pair) for pair in zip(outputs, origins, strict=True)]
    read = partial(_keyphrases, _habits(bodies, origins, separator))
    return [
        body if isinstance(body, InputError) else _attempt(read, output, body, origin)
        for output, body, origin in zip(outputs, bodies, origins, strict=True)
    ]


def cleaning_note(answers: Sequence[Parsed[Any]]) -> list[str]:
    """What a run says about them, if anything."""
    cleaned = sum(answer.was_cleaned for answer in answers)
    note = (
        f"{cleaned:,} of the {len(answers):,} answers were cleaned of markers, markup, numbering or remarks."
    )
    return [note] if cleaned else []


def raised(parsed: Parsed[Value] | InputError) -> Parsed[Value]:
    if isinstance(parsed, InputError):
        raise parsed
    return parsed


def _attempt(read: Callable[..., Value], *arguments: Any) -> Value | InputError:
    try:
        return read(*arguments)
    except InputError as error:
        return error


def _summary(output: Any, origin: Origin) -> Parsed[str]:
    summary = bare_summary(output, origin)
    return Parsed(summary, summary != summary_text(output, origin))


def _habits(bodies: Sequence[Any], origins: Sequence[Origin], named: str | None) -> Habits:
    texts = [body for body in bodies if isinstance(body, str)]
    lists = [pair for pair in zip(bodies, origins, strict=True) if pair[0] and isinstance(pair[0], list)]
    wrapped = [count for entries, origin in lists if (count := _wrapped_separators(entries, origin))]
    others = [text for text in texts if not _SEMICOLON.search(text)]
    semicolons, commas = len(texts) - len(others), sum("," in text for text in others)
    uses = sum(named.replace(r"\n", "\n").replace(r"\t", "\t") in text for text in texts) if named else 0
    return Habits(
        separator=named if uses >= max(semicolons, 1) else None,
        semicolons=semicolons,
        commas=commas,
        marks_lists=any(are_marked(entries) for entries, _ in lists),
        wraps_texts=2 * len(wrapped) > len(lists) and sum(wrapped) > 1,
    )


def _wrapped_separators(entries: list[Any], origin: Origin) -> int:
    """How many separators a list's only entry has, unless the text has it just so."""
    if len(entries) != 1 or not isinstance(entries[0], str):
        return 0
    count = count_separators(entries[0])
    return count if count and not origin.holds(entries[0]) else 0


def _keyphrases(habits: Habits, output: Any, body: list[Any] | str, origin: Origin) -> Parsed[list[str]]:
    if isinstance(body, list) and _is_wrapped_text(body, origin, habits):
        body = unwrapped(body[0], origin)
    elif isinstance(output, list | tuple) and is_cut_answer(list(output), origin):
        body = unwrapped("\n".join(output), origin)
    entries = _split(body, origin, habits) if isinstance(body, str) else body
    phrases = without_tokens(phrase_texts(entries, origin))
    if all(isinstance(entry, str) for entry in entries):  # a phrase with a score is exact
        phrases = undecorated(phrases, origin, habits.marks_lists)
    given = as_list(output)
    as_given = str(output) if given is None else " ".join(phrase_texts(given, origin))
    spacing = partial(_SPACING.sub, "")
    return Parsed(
        phrases, spacing(as_given.replace(habits.separator or " ", "")) != spacing(" ".join(phrases))
    )


def _is_wrapped_text(entries: list[Any], origin: Origin, habits: Habits) -> bool:
    """Whether it is like ["tide; moon"]. One comma, in a few answers, is part of a phrase."""
    count = _wrapped_separators(entries, origin)
    if not count or habits.wraps_texts or re.search(r"[;\n]", entries[0].strip()):
        return bool(count)
    if count > 1:
        raise InputError(
            f"{origin.place}: {entries!r:.80} could be one phrase or several. Give each phrase an entry of "
            'its own or, if it is one, write it as {"text": "the phrase"}.'
        )
    return False


def _split(text: str, origin: Origin, habits: Habits) -> list[str]:
    """At the surest separator that the answer has."""
    text = without_stop(text)
    if _JOINED_BY_PROGRAM.fullmatch(text) and habits.separator in (None, ";"):
        return text.split(";")
    separator = habits.separator or (";" if _SEMICOLON.search(text) else None)
    if separator == ";" and "\n" in text:  # a line break ends a phrase too, unless the text has it whole
        pieces = _SEMICOLON.split(text)
        text = ";".join(piece if origin.holds(piece) else piece.replace("\n", ";") for piece in pieces)
    if separator is None and habits.semicolons and _may_be_one_phrase(text, origin):
        if habits.semicolons < habits.commas:
            raise InputError(
                f"{origin.place}: {text!r:.80} could be one phrase or several, since other answers separate "
                f"phrases with ';'. {_CURE}"
            )
        separator = ";"
    (pieces,) = split_cells([(origin.place, text)], ReadOptions(separator=separator), _CURE) if text else [[]]
    if len(pieces) == text.count("\n") + 1 > 1:
        _check_a_phrase_a_line(pieces, origin)
    if len(pieces) > 2 and _LAST_OF_A_SERIES.search(text):
        pieces[-1] = pieces[-1].removeprefix("and ")
    return pieces


def _may_be_one_phrase(text: str, origin: Origin) -> bool:
    """Commas are its only separators, and there is just one, or they are tokens, or the text has them too."""
    if "," not in text or count_separators(text.replace(",", "")):
        return False
    return count_separators(text) == 1 or " , " in text or origin.holds(text)


def _check_a_phrase_a_line(lines: list[str], origin: Origin) -> None:
    """One comma in a few of the lines is part of a phrase."""
    doubtful = [line for line in lines if count_separators(line) and not origin.holds(line)]
    if 2 * sum(map(count_separators, doubtful)) >= len(lines):
        raise origin.unclear(doubtful[0], "could be one phrase or several, since other lines stand beside it")
