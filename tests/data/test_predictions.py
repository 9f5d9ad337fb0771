"""Other systems' predictions."""

import pandas as pd
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Dataset, Document
from keybench.data.predictions.files import PredictionReader, predicted_task
from keybench.data.read.columns import ReadOptions
from keybench.errors import InputError

DOCUMENTS = [
    Document("1", ("A.",), keyphrases=(("x",), ("y",)), summaries=("Gold.",)),
    Document("b", ("B.",), keyphrases=(("z",),), summaries=("More gold.",)),
]
SHUFFLED = pd.Series({"b": [], "1": ["tide", "rock"]}, name="prediction")


def reader(documents=DOCUMENTS, task="keyphrases", **options):
    return PredictionReader(Dataset("data", documents, task), **options)


def read(tmp_path, name, text, task="keyphrases", **options):
    (tmp_path / name).write_bytes(text.encode())
    return reader(task=task, **options).from_file(tmp_path / name).predictions


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "lists.jsonl",
            '{"id": "b", "keyphrases": []}\n{"id": 1, "keyphrases": ["tide", "rock"], "scores": [1, 2]}',
        ),
        (
            "pairs.jsonl",
            '{"id": 1, "keywords": [["tide", 0.01], ["rock", 0.9]]}\n{"id": "b", "keywords": []}',
        ),
        ("score first.json", '{"1": [[0.01, "tide"], [0.9, "rock"]], "b": []}'),
        (
            "objects.json",
            '[{"id": 1, "keyphrases": [{"text": "tide", "score": 0}, {"phrase": "rock"}]},'
            '{"id": "b", "keyphrases": ""}]',
        ),
        ("string.jsonl", '{"id": 1, "keyphrases": "tide, rock"}\n{"id": "b", "keyphrases": ""}'),
        (
            "with gold.jsonl",
            '{"id": 1, "keyphrases": ["x"], "prediction": "tide;rock"}\n{"id": "b", "prediction": ""}',
        ),
        ("table.csv", "id,keyphrases\nb,\n1,\"[('tide', 1e-05), ('rock', np.float64(-0.5))]\"\n"),
        ("other id.jsonl", '{"custom_id": "b", "output": []}\n{"custom_id": "1", "output": "tide, rock"}'),
        ("series.csv", SHUFFLED.to_csv()),
        ("frame.json", SHUFFLED.to_frame().to_json()),
        ("row numbers.csv", ",prediction\n0,tide; rock\n1,\n"),
        ("beside gold.csv", "id,keywords,pred_keywords\n1,x; y,tide; rock\nb,z,\n"),
        ("beside output.csv", "id,output,predict\n1,x; y,tide; rock\nb,z,\n"),
        ("lines.txt", "\ufefftide; rock\r\n\r\n"),
        ("extra blank lines.txt", "tide;rock;\n\n\n\n"),
    ],
)
def test_every_form_gives_the_phrases_in_list_order(tmp_path, name, text):
    assert read(tmp_path, name, text) == [["tide", "rock"], []]


def test_a_comma_is_part_of_a_phrase_in_lines_with_semicolons(tmp_path):
    assert read(tmp_path, "a.txt", "a; b\nParis, Texas") == [["a", "b"], ["Paris, Texas"]]


def test_one_semicolon_does_not_keep_lines_of_commas_whole(tmp_path):
    (tmp_path / "a.txt").write_text("a, b\nc; d\ne, f\n")
    with pytest.raises(InputError, match=r"line 1.*one phrase or several"):
        reader([*DOCUMENTS, Document("c", ("C.",))]).from_file(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "given",
    [
        [["tide", "rock"], []],
        [[("tide", 0.1, ((0, 4),)), ("rock", 0.9, ())], []],
        SHUFFLED,
        SHUFFLED.to_dict(),
        SHUFFLED.rename_axis("id").reset_index(),
        SHUFFLED.iloc[::-1].reset_index(drop=True),
        [{"id": "b", "keyphrases": []}, {"id": 1, "keyphrases": ["tide", "rock"]}],
    ],
    ids=["list", "scored", "series", "dict", "frame", "numbered series", "records"],
)
def test_predictions_in_memory_line_up_as_a_file_does(given):
    assert reader().from_values("mine", given).predictions == [["tide", "rock"], []]


def test_a_set_is_no_ranking():
    with pytest.raises(InputError, match="prediction 1 is a set"):
        reader().from_values("mine", [{"tide", "rock"}, []])


@pytest.mark.parametrize(
    ("task", "text", "expected"),
    [
        ("summaries", "id,text,summary,mine\n1,A.,Gold.,One.\nb,B.,More gold.,Two.\n", ["One.", "Two."]),
        ("keyphrases", "id,text,keywords,mine\n1,A.,x; y,one\nb,B.,z,two\n", [["one"], ["two"]]),
    ],
)
def test_the_gold_is_not_scored_in_place_of_a_column_with_an_unknown_name(tmp_path, task, text, expected):
    with pytest.raises(InputError, match=r"holds the gold.*'mine'.*--column predictions=NAME"):
        read(tmp_path, "a.csv", text, task)
    assert read(tmp_path, "a.csv", text, task, options=ReadOptions(predictions="mine")) == expected


def test_a_perfect_system_is_scored(tmp_path):
    text = "id,text,keywords,model\n1,A.,x; y,best\nb,B.,z,best\n"
    assert read(tmp_path, "a.csv", text) == [["x", "y"], ["z"]]


@pytest.mark.parametrize("cell", ["café/low tide", "café; low tide", '"café, low tide"'])
def test_the_datas_options_apply_where_they_fit(tmp_path, cell):
    options = ReadOptions("cp1252", id="doi", text="Body", separator="/", sheet="data")
    assert read(tmp_path, "a.csv", f"doi,keywords\nb,\n1,{cell}\n", options=options) == [
        ["café", "low tide"],
        [],
    ]


def test_summaries_keep_their_lines(tmp_path):
    text = '{"id": 1, "summary": "A.\\nB."}\n{"id": "b", "summary": ["C.", "D."]}'
    assert read(tmp_path, "a.jsonl", text, "summaries") == ["A.\nB.", "C.\nD."]
    assert read(tmp_path, "a.txt", 'A; b\u2028c.\n"D," e.\n', "summaries") == ["A; b\u2028c.", '"D," e.']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": 1, "keyphrases": []}', "no prediction for 'b'.*--allow-missing"),
        ('{"id": 1, "keyphrases": []}\n{"id": "1", "keyphrases": []}', "repeats these ids: '1'"),
        ('{"id": "c", "keyphrases": []}', "ids that the data doesn't: 'c'"),
        ('{"id": 1, "summary": "A."}', "line 1 has no 'keyphrases'"),
        (
            '{"id": 1, "keyphrases": [["a", "b"]]}\n{"id": "b", "keyphrases": []}',
            "line 1: the keyphrase must be text",
        ),
        ("tide\n", "1 predictions without ids for 2 documents"),
        ("a\nb\nc\n", "3 predictions without ids for 2 documents"),
    ],
)
def test_predictions_that_do_not_line_up_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "system.jsonl" if "{" in text else "system.txt", text)


def test_missing_predictions_are_empty_when_allowed(tmp_path):
    assert read(tmp_path, "a.jsonl", '{"id": "b", "keyphrases": ["x"]}', allow_missing=True) == [[], ["x"]]
    assert read(tmp_path, "a.jsonl", '{"id": "b", "summary": "X."}', "summaries", allow_missing=True) == [
        "",
        "X.",
    ]


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ('{"id": 1, "keyphrases": []}', "keyphrases"),
        ('[{"id": 1, "Summary": ""}]', "summaries"),
        ('{"id": 1, "output": ""}', None),
        ("tide; moon", None),
    ],
)
def test_the_keys_show_the_task(tmp_path, text, task):
    (tmp_path / "system").write_text(text)
    assert predicted_task(tmp_path / "system") == task


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("inspec", "pke/inspec/TextRank"),
        ("duc2001", "pke/duc2001/TextRank"),
        ("duc2004", "duc2004-systems/DPP"),
    ],
)
def test_published_outputs_have_the_same_ids(shared, name, path):
    dataset = load_dataset(name)
    predictions = PredictionReader(dataset).from_file(shared / "reference" / f"{path}.jsonl").predictions
    assert sum(map(bool, predictions)) >= len(dataset.documents) - 1
