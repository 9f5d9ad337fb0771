"""The same documents, in every form that people save them in."""

import csv
import gzip
import io
import json
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from keybench.data import limits
from keybench.data.model import Document
from keybench.data.read.user import (
    ReadOptions,
    dataset_from_documents,
    decode,
    documents_from_records,
    read_documents,
)
from keybench.errors import InputError
from tests.helpers import save

RECORDS = [
    {
        "id": "007",
        "text": 'The café’s "tide", it said; low.\nThen high.',
        "keyphrases": ["café", "low tide", "NA"],
    },
    {"id": "8", "text": "A null in Zürich.", "keyphrases": ["null"]},
    {"id": "x9", "text": "They made 1,2-diol in 2020.", "keyphrases": ["1,2-diol", "2020", "it's"]},
]
EXPECTED = [
    Document(record["id"], (record["text"],), keyphrases=tuple((phrase,) for phrase in record["keyphrases"]))
    for record in RECORDS
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
FRAME = pd.DataFrame(RECORDS)


def cells(join="; ".join, header=("id", "text", "keyphrases")):
    return [list(header), *([record["id"], record["text"], join(record["keyphrases"])] for record in RECORDS)]


def table(rows=None, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows or cells())
    return text.getvalue()


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def archive(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as opened:
        for name, text in members.items():
            opened.writestr(name, text)
    return content.getvalue()


def folder(text_name, gold_name, join="\n".join):
    texts = {text_name.format(record["id"]): record["text"] + "\n" for record in RECORDS}
    return texts | {gold_name.format(record["id"]): join(record["keyphrases"]) + "\n" for record in RECORDS}


FORMS = {
    "plain.jsonl": LINES,
    "bom, crlf and blank lines.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "utf-16.jsonl": LINES.encode("utf-16"),
    "fenced.jsonl": f"```json\n{LINES}```\n",
    "commented.jsonl": f"# exported today\n{LINES}",
    "indented.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "an array.jsonl": json.dumps(RECORDS),
    "lines.json": LINES,
    "no suffix": LINES,
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "documents": RECORDS}),
    "by id.json": FRAME.set_index("id").to_json(orient="index"),
    "pandas default.json": FRAME.to_json(),
    "pandas split.json": FRAME.to_json(orient="split"),
    "pandas table.json": FRAME.to_json(orient="table", index=False),
    "columns.json": json.dumps(FRAME.to_dict("list")),
    "one string a list.json": json.dumps(
        [{**r, "keyphrases": ["; ".join(r["keyphrases"])]} for r in RECORDS]
    ),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "plain.csv": table(),
    "bom and crlf.csv": "\ufeff" + table().replace("\n", "\r\n"),
    "old mac.csv": table().replace("\n", "\r"),
    "windows-1252.csv": table().encode("cp1252"),
    "semicolons.CSV": table(delimiter=";"),
    "sep line.csv": "sep=;\n" + table(delimiter=";"),
    "title and blank rows.csv": table([["Abstracts"], ["May, 2020"], [], *cells(), ["", "", ""], []]),
    "r.csv": table([["", *row] if not n else [str(n), *row] for n, row in enumerate(cells())], quoting=1),
    "r table.tsv": table(delimiter="\t", quoting=1, doublequote=False, escapechar="\\"),
    "unnamed index.csv": table(cells(header=("", "text", "keyphrases"))),
    "pandas index.json": FRAME.set_index("id").to_json(),
    "pandas split index.json": FRAME.set_index("id").to_json(orient="split"),
    "commas in a list.json": json.dumps([{**r, "keyphrases": [", ".join(r["keyphrases"])]} for r in RECORDS]),
    "sep tokens.csv": table(cells(" <sep> ".join)),
    "slashes.csv": table(cells(" / ".join)),
    "padded.csv": table([["", *row, "", ""] for row in cells()]),
    "aliases.csv": table(cells(header=(" Doc_ID", "ABSTRACT", "Author Keywords"))),
    "header twice.csv": table([*cells()[:2], cells()[0], *cells()[2:]]),
    "commas.csv": table(cells(", ".join)),
    "tight commas.csv": table(cells(",".join)),
    "bars.csv": table(cells(" | ".join)),
    "trailing separator.csv": table(cells(lambda phrases: "Keywords: " + ";".join(phrases) + ";")),
    "line breaks.csv": table(cells("\n".join)),
    "json lists.csv": table(cells(json.dumps)),
    "numpy lists.csv": table(cells(lambda phrases: str(np.array(phrases)))),
    "bare lists.csv": table(cells(lambda phrases: f"[{', '.join(phrases)}]")),
    "a column a phrase.csv": table(
        [
            ["id", "text", "keyword 1", "keyword 2", "keyword 3"],
            *([r["id"], r["text"], *r["keyphrases"]] for r in RECORDS),
        ]
    ),
    "pandas.csv": FRAME.to_csv(),
    "plain.tsv": table(delimiter="\t"),
    "unicode text.txt": table(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "plain.xlsx": workbook(data=cells()),
    "title and notes.xlsx": workbook(notes=[["Made in May"]], data=[["My data"], [], *cells(), []]),
    "windows lines.xlsx": workbook(
        data=[[cell.replace("\n", "_x000D_\n") for cell in row] for row in cells()]
    ),
    "number ids.xlsx": workbook(data=[[8 if cell == "8" else cell for cell in row] for row in cells()]),
    "plain.parquet": FRAME.to_parquet(),
    "index.parquet": FRAME.set_index("id").to_parquet(),
    "one table.zip": archive({"export/data.csv": table(), "README.txt": "About"}),
    "folder.zip": archive(folder("set/{}.txt", "set/{}.key") | {"__MACOSX/set/._8.txt": "\0"}),
    "side by side": folder("{}.txt", "{}.key") | {".DS_Store": "\0", "README.md": "About"},
    "with our results": folder("{}.txt", "{}.key")
    | {"results/1/run.json": "{}", "results/1/report.md": "# Scores"},
    "sub-folders": folder("docsutf8/{}.txt", "keys/{}.key") | {"language.txt": "english"},
    "gold as txt": folder("docs/{}.txt", "keywords/{}.txt", ", ".join),
    "no suffixes": folder("docs/{}", "gold/{}"),
    "like inspec": folder("{}.abstr", "{}.uncontr", ";\n\t".join),
    "windows folder": {
        name: text.replace("\n", "\r\n").encode("cp1252") for name, text in folder("{}.TXT", "{}.KEY").items()
    },
}


@pytest.mark.parametrize("name", FORMS)
def test_every_saved_form_gives_the_same_documents(name, tmp_path):
    assert read_documents(save(tmp_path / name, FORMS[name])) == EXPECTED


def test_a_tarball_is_read_without_unpacking_it(tmp_path):
    source = save(tmp_path / "set", folder("{}.txt", "{}.key"))
    shutil.make_archive(str(tmp_path / "packed" / "set"), "gztar", source)
    assert read_documents(tmp_path / "packed" / "set.tar.gz") == EXPECTED
    assert [path.name for path in (tmp_path / "packed").iterdir()] == ["set.tar.gz"]


@pytest.mark.parametrize(
    "records",
    [
        RECORDS,
        iter(RECORDS),
        FRAME,
        FRAME.set_index("id"),
        FRAME.set_index("id").rename_axis(None),
        FRAME.to_dict("list"),
        pa.table(FRAME),
        FRAME.assign(keyphrases=FRAME.keyphrases.map(np.array)),
    ],
    ids=["dicts", "iterator", "frame", "indexed frame", "unnamed index", "columns", "arrow", "arrays"],
)
def test_records_in_memory_give_the_same_documents(records):
    assert documents_from_records(records) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,text\n1,The café in Zürich charges €5 – “too much”.", "cp1252"),
        ("Zażółć gęślą jaźń, bo energia słoneczna jest ważna.", "cp1250"),
        ("L'énergie solaire est très importante à l'été, déjà près de la forêt.", "mac-roman"),
        ("Солнечная энергия очень важна для нашего будущего.", "koi8-r"),
        ("Η ηλιακή ενέργεια είναι πολύ σημαντική για το μέλλον.", "cp1253"),
        ("태양 에너지는 우리의 미래에 매우 중요합니다.", "cp949"),
        ("Die Größe der Bäume", "cp1252"),
        ("El niño comió piña.", "cp1252"),
        ("今天天气很好，我们去公园散步。", "gbk"),
        ("今日は天気がいいので、公園を散歩します。", "cp932"),
        ("Луна вызывает приливы и отливы.", "cp1251"),
        ("a", "utf-8"),
        ("x ~{ab~} y ~{<:Ky2;~}", "ascii"),
        ("+/v8 hello", "ascii"),
        ("a\nb\nc\n", "utf-8"),
        ("é", "utf-8"),
        ("plain text " * 30_000 + "café", "utf-8"),
        ("plain text " * 30_000 + "a café in Zürich", "cp1252"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_short_files_and_late_accents_are_decoded_right(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_chinese_table_in_gbk(tmp_path):
    path = save(tmp_path / "a.csv", "标题,摘要,关键词\n潮汐,月球的引力引起潮汐。,月球；引力\n".encode("gbk"))
    assert read_documents(path) == [
        Document("1", ("月球的引力引起潮汐。",), "潮汐", keyphrases=(("月球",), ("引力",)))
    ]


def test_every_field_of_the_documented_format_is_read():
    record = {
        "id": 1,
        "title": "Tides",
        "text": ["One.", "Two."],
        "keyphrases": ["tide", ["moon", "luna"]],
        "summaries": ["A.", "B."],
        "category": "sea",
        "sections": {"Method": "Three."},
    }
    expected = Document(
        "1",
        ("One.", "Two."),
        "Tides",
        (("Method", "Three."),),
        (("tide",), ("moon", "luna")),
        ("A.", "B."),
        "sea",
    )
    assert documents_from_records([record]) == [expected]
    as_cells = {key: value if isinstance(value, str) else json.dumps(value) for key, value in record.items()}
    assert documents_from_records([as_cells]) == [expected]


def test_the_only_line_of_json_lines_may_be_a_cluster(tmp_path):
    (cluster,) = read_documents(
        save(tmp_path / "a.jsonl", '{"text": ["A.", "B."], "summaries": ["C.", "D."]}')
    )
    assert (cluster.sources, cluster.summaries) == (("A.", "B."), ("C.", "D."))


def test_tokens_are_one_text_and_both_kinds_of_gold_count():
    text = "the moon pulls the sea up and down twice a day ."
    record = {"document": text.split(), "extractive_keyphrases": ["moon"], "abstractive_keyphrases": ["tide"]}
    assert documents_from_records([record]) == [Document("1", (text,), keyphrases=(("moon",), ("tide",)))]


def test_a_summary_is_not_split_at_its_commas_or_lines():
    (document,) = documents_from_records([{"article": "[1] Text.", "highlights": "One, two; three.\nFour."}])
    assert (document.sources, document.summaries) == (("[1] Text.",), ("One, two; three.\nFour.",))


def test_missing_cells_are_no_gold_and_empty_texts_still_count(caplog):
    frame = pd.DataFrame({"id": [1.0, 2.0], "text": ["A.", None], "keywords": [np.nan, "tide"]})
    assert documents_from_records(frame) == [
        Document("1", ("A.",)),
        Document("2", ("",), keyphrases=(("tide",),)),
    ]
    assert "no text" in caplog.text


@pytest.mark.parametrize(
    ("cell", "phrases"),
    [
        ("Washington, D.C.; capital", ["Washington, D.C.", "capital"]),
        ('"Washington, D.C.", capital', ["Washington, D.C.", "capital"]),
        ("f(x, y), 1,000 words", ["f(x, y)", "1,000 words"]),
        ("1. tide\n2. moon", ["tide", "moon"]),
        ("3. Liga; football", ["3. Liga", "football"]),
        ("2. Bundesliga; 3. Liga", ["2. Bundesliga", "3. Liga"]),
        ("潮汐 deep sea　月球", ["潮汐", "deep sea", "月球"]),
        ("潮汐/TCP/IP/月球", ["潮汐", "TCP/IP", "月球"]),
        ("潮汐 发电；月球", ["潮汐 发电", "月球"]),
        ("TCP/IP stack", ["TCP/IP stack"]),
        ("潮汐、月球，引力", ["潮汐", "月球", "引力"]),
        ('c("tide", "moon")', ["tide", "moon"]),
        ("[18F]FDG; PET", ["[18F]FDG", "PET"]),
    ],
)
def test_a_phrase_keeps_the_punctuation_that_belongs_to_it(cell, phrases):
    (document,) = documents_from_records([{"text": "A.", "keywords": cell}])
    assert [phrase for (phrase,) in document.keyphrases] == phrases


def test_unquoted_tsv_keeps_its_quotation_marks(tmp_path):
    documents = read_documents(save(tmp_path / "a.tsv", 'id\ttext\n1\t"Go," she said.\n2\tA 5" disk.\n'))
    assert [document.sources for document in documents] == [('"Go," she said.',), ('A 5" disk.',)]


def test_stray_quotation_marks_do_not_join_the_rows_of_a_tsv(tmp_path):
    text = 'text\tsummary\n"We win, he said\tSure\nSecond\tTwo\nA screen of 27"\tBig\n'
    documents = read_documents(save(tmp_path / "a.tsv", text))
    assert [document.summaries for document in documents] == [("Sure",), ("Two",), ("Big",)]
    (quoted,) = read_documents(save(tmp_path / "b.tsv", 'text\tsummary\n"One\n\tTwo"\tBoth\n'))
    assert quoted.sources == ("One\n\tTwo",)


def test_r_leaves_a_missing_value_bare_and_quotes_the_phrase_na(tmp_path):
    text = '"text","year","keywords"\n"A ""NA"".",2020,NA\n"B.",NA,"NA"\n"C.",1.5,"character(0)"\n'
    assert read_documents(save(tmp_path / "a.csv", text)) == [
        Document("1", ('A "NA".',), columns=(("year", "2020"),)),
        Document("2", ("B.",), keyphrases=(("NA",),)),
        Document("3", ("C.",), columns=(("year", "1.5"),)),
    ]
    (document,) = read_documents(save(tmp_path / "b.csv", '"text","keywords"\nSodium.,NA\n'))
    assert document.keyphrases == (("NA",),)


def test_phrases_wrapped_in_one_entry_are_split_beside_rows_without_gold():
    documents = documents_from_records([{"text": "A.", "keywords": gold} for gold in (["a; b"], None, [])])
    assert [document.keyphrases for document in documents] == [(("a",), ("b",)), None, None]


def test_a_tokenised_summary_is_one_reference():
    record = {"src": ["tides", "rise", "."] * 4, "tgt": ["tides", "rise"]}
    assert documents_from_records([record], task="summaries")[0].summaries == ("tides rise",)
    assert documents_from_records([{"src": "Text.", "summary": ["潮汐", "涨潮"]}])[0].summaries == (
        "潮汐",
        "涨潮",
    )


def test_an_unrelated_sections_column_can_be_ignored():
    records = [{"text": "A.", "sections": "Sport"}]
    with pytest.raises(InputError, match="--column sections="):
        documents_from_records(records)
    assert documents_from_records(records, ReadOptions(sections=""))[0].sections == ()


@pytest.mark.parametrize("name", ["plain.csv", "windows-1252.csv", "plain.xlsx", "side by side"])
def test_options_for_another_file_apply_only_where_they_fit(name, tmp_path):
    options = ReadOptions("cp1252", text="Body", separator=" ", sheet="other").as_hints()
    assert read_documents(save(tmp_path / name, FORMS[name]), options) == EXPECTED


def test_a_folder_holds_clusters_and_several_references(tmp_path):
    files = {
        "a.txt": "A.",
        "a.1.ref": "R.",
        "a.2.ref": "S.",
        "b/1.txt": "B.",
        "b/2.txt": "C.",
        "b_summary.txt": "T.",
    }
    assert read_documents(save(tmp_path, files)) == [
        Document("a", ("A.",), summaries=("R.", "S.")),
        Document("b", ("B.", "C."), summaries=("T.",)),
    ]


def test_a_text_file_is_one_document(tmp_path):
    text = "Abstract\nText, title, and more."
    assert read_documents(save(tmp_path / "note.txt", text)) == [Document("note", (text,))]


def test_options_settle_what_a_file_leaves_open(tmp_path):
    rows = [["no", "summary", "terms"], ["a", "Text.", "x, y / z"]]
    path = save(tmp_path / "a.xlsx", workbook(one=cells(), two=rows))
    options = ReadOptions(id="No", text="summary", keyphrases="terms", separator="/", sheet="two")
    assert read_documents(path, options) == [Document("a", ("Text.",), keyphrases=(("x, y",), ("z",)))]
    assert read_documents(path, replace(options, id=""))[0].id == "1"
    assert decode("é".encode("mac-roman"), "mac-roman") == "é"


REFUSED = {
    "broken.jsonl": ('{"text": "A."}\n{"text": "B."\n{"text": "C."}\n', "line 2: not valid JSON"),
    "broken.json": ('[\n{"text": "A."},\n{"text" "B."}\n]', "line 3: not valid JSON"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "splits.json": (json.dumps({"train": RECORDS, "test": RECORDS}), "several lists: 'train', 'test'"),
    "repeated.jsonl": (LINES + LINES, "line 4 repeats the id '007' of .*line 1"),
    "no id.jsonl": (LINES + '{"text": "A."}', "line 4 has no id"),
    "no text.jsonl": (LINES + '{"id": 1}', "line 4 has no 'text'"),
    "object.jsonl": ('{"text": {"a": 1}}', "the text must be text"),
    "empty.csv": ("", "holds no documents"),
    "no header.csv": ("1,Tides rise.,tide\n2,Owls hoot.,owl\n", "no text column.*--column text=NAME"),
    "two texts.csv": ("article,abstract\nA.,B.\n", "'article', 'abstract'.*--column text=NAME"),
    "same name.csv": ("text,text\nA.,B.\n", "more than one column could be the text"),
    "unquoted.csv": ("id,text,keywords\n1,A.,tide,moon\n", "line 2 has more cells"),
    "open quote.csv": ('id,text\n1,A.\n2,"B.\n3,C.\n', "line 3: a quoted cell isn't closed"),
    "two separators.csv": (
        'text,keywords\nA.,a; b\nB.,"c, d"\n',
        "line 3.*one phrase or several.*--separator",
    ),
    "cut list.csv": ("text,keywords\nA.,\"['a', 'b\"\n", "line 2.*starts as a list"),
    "two sheets.xlsx": (workbook(one=cells(), two=cells()), "'one', 'two'.*--sheet"),
    "cut.xlsx": (FORMS["plain.xlsx"][:500], "cut off"),
    "holed.zip": (FORMS["folder.zip"][:100] + FORMS["folder.zip"][105:], "damaged"),
    "cut.parquet": (FORMS["plain.parquet"][:500], "can't be read as Parquet"),
    "cut.jsonl.gz": (FORMS["packed.jsonl.gz"][:50], "cut off"),
    "paper.pdf": (b"%PDF-1.4\n\0\1", "can't be read as a PDF"),
    "letter.docx": (
        archive({"word/document.xml": "<a/>", "docProps/app.xml": "<a/>"}),
        "damaged, or no Word file",
    ),
    "orphan": ({"a.txt": "A.", "b.key": "tide"}, "gold without a text: 'b.key'"),
    "long.txt": ("word " * 1_000_001, "limit for one document is 5,000,000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_or_ambiguous_file_gets_a_message_that_names_the_cause(name, tmp_path):
    content, message = REFUSED[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_documents(save(tmp_path / name, content))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (ReadOptions(keyphrases="keyfrases"), "Did you mean 'keyphrases'"),
        (ReadOptions(encoding="klingon"), "Unknown encoding"),
        (ReadOptions(encoding="ascii"), "line 1: not valid ascii"),
    ],
)
def test_a_wrong_option_is_refused(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_documents(save(tmp_path / "a.jsonl", LINES), options)


@pytest.mark.parametrize("name", ["folder.zip", "packed.jsonl.gz", "plain.xlsx"])
def test_an_archive_past_the_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_documents(save(tmp_path / name, FORMS[name]))


def test_an_object_is_never_taken_for_its_name(tmp_path):
    with pytest.raises(InputError, match="Record 1: the text must be text"):
        documents_from_records([tmp_path / "a.txt"])


def test_the_task_follows_from_the_gold():
    plain, both = documents_from_records(["A."]), [replace(EXPECTED[0], summaries=("A.",))]
    assert dataset_from_documents("mine", EXPECTED, "en").task == "keyphrases"
    assert dataset_from_documents("mine", EXPECTED + plain, "en").notes[0].startswith("1 of the 4 documents")
    for documents in (plain, both):
        assert dataset_from_documents("mine", documents, "en", "summaries").task == "summaries"
        with pytest.raises(InputError, match=r"task=keyphrases\|summaries"):
            dataset_from_documents("mine", documents, "en")


WORDS = (
    st.text("ab é字'\",;|\\[]()", min_size=1, max_size=8)
    .filter(lambda text: "|||||" not in text)  # which separates the texts of a cluster
    .map(lambda text: " ".join(f"x{text}".split()))
)


@given(st.lists(st.tuples(WORDS, st.lists(WORDS, min_size=2, max_size=4)), min_size=1, max_size=4))
def test_any_text_and_printed_list_survives_a_table(tmp_path_factory, rows):
    expected = [((text,), tuple((phrase,) for phrase in phrases)) for text, phrases in rows]
    path = tmp_path_factory.getbasetemp() / "property.csv"
    for delimiter, printed in ((",", repr), (";", json.dumps), ("\t", repr)):
        save(
            path,
            table(
                [["text", "keywords"], *([text, printed(phrases)] for text, phrases in rows)],
                delimiter=delimiter,
            ),
        )
        assert [(entry.sources, entry.keyphrases) for entry in read_documents(path)] == expected


def test_a_table_padded_to_a_spreadsheets_full_width_is_read(tmp_path):
    padded = table([[*row, *[""] * 16_000] for row in cells()])
    assert read_documents(save(tmp_path / "a.csv", padded)) == EXPECTED


def test_linked_folders_are_read_and_loops_are_not(tmp_path):
    data = save(tmp_path / "data", {"a.txt": "One."})
    other = save(tmp_path / "other", {"b.txt": "Two."})
    (data / "more").symlink_to(other)
    (other / "back").symlink_to(data)
    assert [document.id for document in read_documents(data)] == ["a", "more/b"]


@pytest.mark.parametrize("cell", ["R&amp;D; tides", "R&#38;D, tides", "• R&D • tides"])
def test_entities_and_bullets_are_no_part_of_a_phrase(cell):
    [document] = documents_from_records([{"text": "Tides.", "keywords": cell}])
    assert document.keyphrases == (("R&D",), ("tides",))


def test_short_lines_that_may_be_headlines_are_not_taken_for_phrases():
    records = [{"text": "A storm.", "target": "Storm hits coast\nCouncil approves new walls"}]
    with pytest.raises(InputError, match=r"task=keyphrases\|summaries"):
        dataset_from_documents("own", documents_from_records(records), "en")


@pytest.mark.parametrize("nothing", ["N/A", "#N/A", " n/a ", "-", "—"])
def test_a_cell_that_says_there_are_no_keyphrases_holds_none(nothing):
    records = [{"text": "Tides.", "keyphrases": "tide; N/A ratio"}, {"text": "Moon.", "keyphrases": nothing}]
    assert [len(each.keyphrases or ()) for each in documents_from_records(records)] == [2, 0]
