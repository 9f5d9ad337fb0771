"""What a language model is asked: a template, worked examples, and the text."""

import heapq
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from keybench.data.model import Document
from keybench.data.tasks import Task
from keybench.digests import digest
from keybench.errors import InputError, unknown_name
from keybench.models.chat import Message

TEMPLATES: dict[Task, str] = {
    "keyphrases": "Text:\n{text}\n\nList up to {count} keyphrases of this text, the most important first. "
    "A keyphrase is a short noun phrase that names one of its topics. Use the text's own language and, "
    "where you can, its own words. {format}",
    "summaries": "Text:\n{text}\n\nSummarize this text in at most {length}, in its own language. {format}",
}
SCHEMA = {
    "type": "object",
    "properties": {"keyphrases": {"type": "array", "items": {"type": "string"}}},
    "required": ["keyphrases"],
    "additionalProperties": False,
}
_AS_JSON = 'Answer with JSON alone: an object whose key "keyphrases" holds the list.'
_AS_LIST = "Answer with the keyphrases alone, separated by semicolons."
_AS_SUMMARY = "Answer with the summary alone."
_PLACEHOLDER = re.compile(r"\{(\w++)\}")
_PLACEHOLDERS = ("text", "count", "length", "format")
_EXAMPLE_CHARACTERS = 3000
_LAST_WORD = re.compile(r"\s\S{0,30}\Z")


def checked(template: str) -> str:
    """The template, with the text at its end unless it has a place for it."""
    names = _PLACEHOLDER.findall(template)
    for name in names:
        if name not in _PLACEHOLDERS:
            raise unknown_name("placeholder in the prompt", name, _PLACEHOLDERS)
    if "text" in names:
        return template
    if re.fullmatch(r"\s*+|[!-~]{1,500}\.\w{1,6}", template):
        raise InputError(f"The prompt {template!r} holds no instruction. To name a file, set prompt_file.")
    return f"{template.rstrip()}\n\n{{text}}"


def opening(text: str, characters: int) -> str:
    """At most that many characters, without half a word at the end."""
    if len(text) <= characters:
        return text
    return _LAST_WORD.sub("", text[: characters + 1])[:characters]


def chosen_examples(documents: Iterable[Document], task: Task, count: int, seed: int) -> list[dict[str, Any]]:
    """A seeded choice. A long text is cut, and may lose what its gold speaks of, so short ones come first."""
    examples = ((document.item(task).text, gold) for document in documents if (gold := _gold(document, task)))
    chosen = heapq.nsmallest(
        count, examples, key=lambda pair: (len(pair[0]) > _EXAMPLE_CHARACTERS, digest(seed, pair[0]))
    )
    return [{"text": opening(text, _EXAMPLE_CHARACTERS), "gold": gold} for text, gold in chosen]


@dataclass(frozen=True)
class Prompt:
    task: Task
    template: str
    values: Mapping[str, str]  # of {count} and {length}
    system: str | None
    examples: Sequence[Mapping[str, Any]]
    wants_json: bool

    def conversation(self, text: str) -> list[Message]:
        """Each example is an earlier question with its answer."""
        messages = [Message(role="system", content=self.system)] if self.system else []
        for example in self.examples:
            messages += [self._question(example["text"]), self._answer(example["gold"])]
        return [*messages, self._question(text)]

    def _question(self, text: str) -> Message:
        form = _AS_SUMMARY if self.task == "summaries" else _AS_JSON if self.wants_json else _AS_LIST
        values = {**self.values, "text": text, "format": form}
        return Message(role="user", content=_PLACEHOLDER.sub(lambda found: values[found[1]], self.template))

    def _answer(self, gold: list[str]) -> Message:
        written = json.dumps({"keyphrases": gold}, ensure_ascii=False) if self.wants_json else "; ".join(gold)
        return Message(role="assistant", content=written)


def _gold(document: Document, task: Task) -> list[str]:
    """Each keyphrase in its first form, or the first reference."""
    if task == "summaries":
        return document.references()[:1]
    return [forms[0] for forms in document.keyphrases or ()]
