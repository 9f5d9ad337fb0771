"""What a chat model's output holds besides what it says: the prompt, its role, its reasoning, tokens and tags."""

import re

from keybench.data import markers
from keybench.data.predictions.origin import Origin
from keybench.errors import InputError

# Chat and set decoders have tokens of their own. `<digit>` and `<unk>` stand for words, and stay.
SPECIAL_TOKEN = re.compile(
    rf"({markers.MARKER.pattern}|<null>|<end_of_turn>|<[|｜][\w▁]{{1,30}}[|｜]>|\[peos\]|< peos >)"
)
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*+[A-Za-z]|\x00")
_THOUGHT = "think|thinking|thought|reasoning|scratchpad"
_ROLE = r"(?:assistant|model)(?:<\|end_header_id\|>)?\n"
_BEFORE_THE_ANSWER = re.compile(
    rf"\A.*(?:</(?:{_THOUGHT})>|\[/INST\]|<\|assistant\|>|<\|channel\|>final<\|message\|>"
    rf"|(?:<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>){_ROLE})",
    re.DOTALL,
)
_UNFINISHED_THOUGHT = re.compile(rf"<(?:{_THOUGHT})>")
_ANSWER_TAG = re.compile(r"</?(?:answer|final_answer|output|response|summary|keywords|keyphrases)>")
_ITEM_TAG = re.compile(r"\s?</?(?:ul|ol|li|p|kp|keyword|keyphrase|phrase|item)>")


def spoken(output: str, origin: Origin) -> str:
    """The answer alone, with a line for each of its tagged items."""
    output = _TERMINAL_CODE.sub("", output)
    if "<" not in output and "[" not in output:
        return output.removeprefix("assistant\n").strip()
    text = _BEFORE_THE_ANSWER.sub("", output).strip()
    if _UNFINISHED_THOUGHT.match(text):
        raise InputError(f"{origin.place}: the reasoning was cut off before any answer. Allow more tokens.")
    if len(parts := _ANSWER_TAG.split(text)) == 3:
        text = parts[1]
    if (
        "</" in text
        and len(parts := _ITEM_TAG.split(text)) > 2
        and not origin.holds(_ITEM_TAG.findall(text)[0])
    ):
        text = "\n".join(filter(None, map(str.strip, parts)))
    pieces = SPECIAL_TOKEN.split(text)  # the tokens are at the odd places
    filled = [place for place in range(0, len(pieces), 2) if pieces[place].strip()]
    return "".join(pieces[filled[0] : filled[-1] + 1]).strip() if filled else ""
