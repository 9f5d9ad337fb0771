"""Which prediction belongs to which document."""

import json
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keybench.data.model import Dataset, Document
from keybench.data.predictions.files import PredictionReader
from keybench.data.read.columns import ReadOptions
from keybench.data.read.user import documents_from_records
from keybench.errors import InputError

TOPICS = ["tides", "owls", "bread", "comets", "ferns", "trams"]
RIGHT = [[topic] for topic in TOPICS]
SHUFFLED = [3, 0, 5, 1, 4, 2]


def documents(ids=(2, 20, 200, 2000, 21, 22)):
    return [
        Document(
            str(key),
            (f"Much is known about {topic}, and this text tells some of it. The rest follows.",),
            f"On {topic}",
            keyphrases=((f"{topic} lore",), ("facts",)),
            columns=(("doi", f"10.1/{topic}"),),
        )
        for key, topic in zip(ids, TOPICS, strict=True)
    ]


def read(keys, order=SHUFFLED, data=None, **options):
    """`keys` gives a row's other columns from its document's position and the document."""
    data = data or documents()
    rows = [{**keys(position, data[position]), "prediction": RIGHT[position]} for position in order]
    return PredictionReader(Dataset("data", data, "keyphrases"), **options).from_values("mine", rows)


KEYS = {
    "index from 0": lambda position, document: {"index": position},
    "idx from 1": lambda position, document: {"idx": position + 1},
    "a frame's index": lambda position, document: {"Unnamed: 0": float(position)},
    "index saved as floats": lambda position, document: {"index": f"{position}.0"},
    "custom_id as id": lambda position, document: {"custom_id": document.id},
    "custom_id as prefixed id": lambda position, document: {"custom_id": f"doc-{document.id}"},
    "custom_id as number": lambda position, document: {"custom_id": f"request-{position + 1}"},
    "id in a record": lambda position, document: {"meta": {"id": document.id, "model": "m"}},
    "index in a record": lambda position, document: {"meta": {"index": position}},
    "file name": lambda position, document: {"filepath": f"test/{document.id}.txt", "n": 1},
    "custom_id with an ending": lambda position, document: {"custom_id": f"{document.id}_run1"},
    "padded number": lambda position, document: {"sample_id": f"task_{position:04}"},
    "ids under any name": lambda position, document: {"paper": int(document.id)},
    "a column of the data": lambda position, document: {"doi": document.columns[0][1]},
    "text": lambda position, document: {"text": document.sources[0]},
    "tokenised text": lambda position, document: {"src": document.text.lower().replace(",", " ,")},
    "cut text": lambda position, document: {"input": document.sources[0][:52]},
    "title": lambda position, document: {"heading": document.title},
    "prompt": lambda position, document: {
        "messages": [{"content": f"List phrases. {document.sources[0]} Go."}]
    },
    "gold": lambda position, document: {"target": [forms[0] for forms in document.keyphrases]},
    "index and text": lambda position, document: {"index": position, "text": document.text},
}


@pytest.mark.parametrize("keys", KEYS.values(), ids=KEYS)
def test_rows_out_of_order_are_paired_by_any_usable_key_and_the_run_says_which(keys):
    outputs = read(keys)
    assert outputs.predictions == RIGHT
    assert "paired with the documents by the" in outputs.notes[0]


@given(
    st.permutations(range(6)),
    st.sampled_from(list(KEYS.values())),
    st.sampled_from([range(6), range(1, 7), "abcdef"]),
)
def test_no_order_of_rows_changes_the_pairing(order, keys, ids):
    if ids != "abcdef" or keys is not KEYS["ids under any name"]:
        try:
            assert read(keys, order, documents(ids)).predictions == RIGHT
        except InputError as error:  # small numbers under a name that is no key's
            assert "' could number" in str(error)


@pytest.mark.parametrize("keys", [KEYS["idx from 1"], KEYS["text"]])
def test_a_running_count_gives_way_to_a_real_key(keys):
    numbers = count()
    assert read(lambda *row: {"": next(numbers), **keys(*row)}).predictions == RIGHT


def test_a_key_that_holds_an_id_is_not_taken_for_a_row_number():
    data = documents([f"doc-{number}" for number in (1, 3, 2, 6, 5, 4)])
    with pytest.raises(InputError, match="by the ids in 'custom_id', or by the row numbers"):
        read(KEYS["custom_id as prefixed id"], data=data)
    data = documents([f"doc-{number}" for number in (1, 30, 2, 6, 5, 4)])
    assert read(KEYS["custom_id as prefixed id"], data=data).predictions == RIGHT


def test_a_sorted_data_frame_is_paired_by_its_index():
    frame = pd.DataFrame({"prediction": TOPICS}).sort_values("prediction")
    assert (
        PredictionReader(Dataset("data", documents(), "keyphrases")).from_values("mine", frame).predictions
        == RIGHT
    )


def test_documents_with_one_text_take_their_rows_in_turn():
    data = documents()
    data[4] = replace(data[0], id="21")
    assert read(KEYS["text"], data=data).predictions == RIGHT


@pytest.mark.parametrize(
    ("keys", "options", "message"),
    [
        (
            lambda position, document: {"custom_id": f"{position * 7919:x}-z"},
            {},
            "looks like a key.*--column id=",
        ),
        (lambda position, document: {"index": position + 1000}, {}, "looks like a key"),
        (lambda position, document: {"rank": position}, {}, "could number the documents.*--column id=rank"),
        (lambda position, document: {"id": position}, {}, "ids that the data doesn't.*--column id=id"),
        (
            lambda position, document: {"index": position, "row": 5 - position},
            {},
            "'index' and 'row' point to different",
        ),
        (
            lambda position, document: {"index": 5 - position, "text": document.text},
            {},
            "but its 'text' is that of",
        ),
        (KEYS["index from 0"], {"data": documents(SHUFFLED)}, "by the ids in 'index', or by the row numbers"),
        (
            KEYS["index from 0"],
            {"order": [2, 1, 4], "allow_missing": True},
            "numbers from 0 .* or .*numbers from 1",
        ),
        (
            lambda position, document: {"text": document.text if position else "?"},
            {},
            "doesn't single out a document",
        ),
    ],
)
def test_a_key_with_two_readings_or_none_is_refused(keys, options, message):
    with pytest.raises(InputError, match=message):
        read(keys, **options)


def test_the_option_settles_it():
    assert (
        read(lambda position, document: {"rank": position}, options=ReadOptions(id="rank")).predictions
        == RIGHT
    )
    unrelated = read(
        lambda position, document: {"request_id": f"r{9 - position}x"}, range(6), options=ReadOptions(id="")
    )
    assert unrelated.predictions == RIGHT
    assert "by their order" in unrelated.notes[0]


@pytest.mark.parametrize("keys", [KEYS["custom_id as number"], KEYS["text"], KEYS["custom_id as id"]])
@pytest.mark.parametrize("order", [SHUFFLED, [2, 0, 1]])
def test_under_a_limit_a_file_has_all_rows_or_the_first(keys, order):
    assert read(keys, order, limit=3).predictions == RIGHT[:3]


def from_file(tmp_path, name, text, **options):
    (tmp_path / name).write_text(text)
    return PredictionReader(Dataset("data", documents(), "keyphrases"), **options).from_file(tmp_path / name)


@pytest.mark.parametrize(
    "start",
    [
        "{id}\t",
        "{id} : ",
        "{id}: ",
        "{id},",
        "{id} ",
        "{id} | ",
        "{row}\t",
        "{line}. ",
        "H-{row}\t-0.31\t",
        "{text}\t",
    ],
)
@pytest.mark.parametrize("ids", [(2, 20, 200, 2000, 21, 22), [f"C-{n}" for n in range(40, 46)], "uvwxyz"])
def test_lines_may_start_with_a_key(tmp_path, start, ids):
    data = documents(ids)
    lines = (
        start.format(id=data[row].id, row=row, line=row + 1, text=data[row].sources[0]) + TOPICS[row]
        for row in SHUFFLED
    )
    (tmp_path / "a.txt").write_text("\n".join(lines) + "\n\n")
    assert (
        PredictionReader(Dataset("data", data, "keyphrases")).from_file(tmp_path / "a.txt").predictions
        == RIGHT
    )


def test_a_first_phrase_is_no_key(tmp_path):
    lines = [f"{topic} lore\tfacts" for topic in TOPICS]
    assert from_file(tmp_path, "a.txt", "\n".join(lines)).predictions == [line.split("\t") for line in lines]
    lines = [f"{year} floods;rain" for year in range(2001, 2007)]
    assert from_file(tmp_path, "a.txt", "\n".join(lines)).predictions == [line.split(";") for line in lines]
    (tmp_path / "a.txt").write_text("".join(f"{topic};facts\n" for topic in TOPICS))
    with pytest.raises(InputError, match="'tides' could be the document's id"):
        PredictionReader(Dataset("data", documents(TOPICS), "keyphrases")).from_file(tmp_path / "a.txt")


def test_a_line_may_hold_its_line_breaks_as_backslash_n(tmp_path):
    outputs = from_file(tmp_path, "a.txt", "Keywords:\\n- tides\\n- \\nu decay\n" * 6)
    assert outputs.predictions == [["tides", "\\nu decay"]] * 6
    assert outputs.raw["20"] == "Keywords:\n- tides\n- \\nu decay"


def test_an_encoding_other_than_utf8_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("marées; côte\n" * 6, "utf-16")
    outputs = PredictionReader(Dataset("data", documents(), "keyphrases")).from_file(tmp_path / "a.txt")
    assert outputs.predictions[0] == ["marées", "côte"]
    assert "utf-16" in outputs.notes[0].lower()


def chat(text, reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": reason}
    return {
        "id": "batch_req_1",
        "response": {"status_code": 200, "body": {"choices": [choice]}},
        "error": None,
    }


def responses(text):
    output = [
        {"type": "reasoning", "summary": []},
        {"type": "message", "content": [{"type": "output_text", "text": text}]},
    ]
    return {"id": "batch_req_1", "response": {"status_code": 200, "body": {"output": output}}, "error": None}


def batch_file(results):
    return "".join(
        json.dumps({"custom_id": f"request-{number}", **results[number]}) + "\n" for number in SHUFFLED
    )


@pytest.mark.parametrize(
    "result",
    [
        chat,
        lambda text: chat(json.dumps({"keyphrases": [text]})),
        responses,
        lambda text: {"response": {"status_code": 200, "body": {"choices": [{"text": text}]}}},
        lambda text: {
            "result": {"type": "succeeded", "message": {"content": [{"type": "text", "text": text}]}}
        },
    ],
)
def test_a_batchs_results_are_read_as_they_come(tmp_path, result):
    assert from_file(tmp_path, "batch.jsonl", batch_file(list(map(result, TOPICS)))).predictions == RIGHT


@pytest.mark.parametrize(
    "failure",
    [
        {"response": None, "error": {"code": "batch_expired"}},
        {"response": {"status_code": 429, "body": {"error": {}}}, "error": None},
        {"result": {"type": "errored"}},
        chat(None),
    ],
)
def test_a_failed_request_is_a_missing_prediction(tmp_path, failure):
    text = batch_file([failure, chat("owls", "length"), *map(chat, TOPICS[2:])])
    with pytest.raises(InputError, match=r"no prediction for '2'.*--allow-missing"):
        from_file(tmp_path, "batch.jsonl", text)
    predictions, notes, *_ = from_file(tmp_path, "batch.jsonl", text, allow_missing=True)
    assert predictions == [[], *RIGHT[1:]]
    assert "1 answers were cut off" in notes[0]
    assert "1 of the 6 documents have no prediction" in notes[2]


def test_numbered_columns_are_one_list_only_with_a_phrase_in_each(tmp_path):
    header = "prediction 1,prediction 2\n"
    assert from_file(tmp_path, "a.csv", header + "a,b\n" * 6).predictions == [["a", "b"]] * 6
    with pytest.raises(InputError, match=r"several systems.*--column predictions=NAME"):
        from_file(tmp_path, "a.csv", header + "a; b,c; d\n" * 6)


@pytest.mark.parametrize("order", [[3, 0, 5, 1, 4, 2], [4, 0, 2], [7, 2, 9]])
def test_a_shuffled_frames_index_is_no_row_number(order):
    frame = pd.DataFrame({"text": f"On tide{n}.", "keyphrases": [f"tide{n}"]} for n in range(10)).iloc[order]
    dataset, answers = Dataset("own", documents_from_records(frame), "keyphrases"), frame.keyphrases
    for form in (answers, answers[::-1], answers.reset_index(), answers.reset_index(drop=True)):
        assert PredictionReader(dataset).from_values("mine", form).predictions == list(answers)


def test_predictions_without_keys_that_belong_to_other_documents_are_refused():
    own = [[f"{a}{b}{c}ing" for c in "aeiou"] for a in "bdfgh" for b in "lmnrs"]
    dataset = Dataset(
        "own", [Document(f"d{n}", (" ".join(each),)) for n, each in enumerate(own)], "keyphrases"
    )
    shifted, unrelated = own[1:] + own[:1], [[word[::-1] for word in each] for each in own]
    with pytest.raises(InputError, match="prediction 1 has the words of the document 'd1', not of 'd0'"):
        PredictionReader(dataset).from_values("mine", shifted)
    for outputs, options in ((own, {}), (unrelated, {}), ([own[0]] * 25, {}), (shifted, {"id": ""})):
        assert (
            PredictionReader(dataset, ReadOptions(**options)).from_values("mine", outputs).predictions
            == outputs
        )


def test_texts_that_stand_twice_in_a_row_are_no_sign_of_another_order():
    own = [[f"{a}{b}{c}ing" for c in "aeiou"] for a in "bdfgh" for b in "lmnrs" for _ in range(12)]
    dataset = Dataset(
        "own", [Document(f"d{n}", (" ".join(each),)) for n, each in enumerate(own)], "keyphrases"
    )
    assert PredictionReader(dataset).from_values("mine", own).predictions == own
