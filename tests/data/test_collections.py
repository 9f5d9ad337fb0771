"""The published data sets."""

import shutil

import pytest

from keybench.data.catalog.collections.duc import story
from keybench.data.catalog.collections.papers import parse_paper
from keybench.data.catalog.named_sets import (
    dataset_names,
    load_dataset,
    load_documents,
    manifest,
    training_documents,
)
from keybench.errors import InputError

# documents, first id, last id, gold phrases or references
PINNED = {
    ("csl", "dev"): (1000, "0", "999", 5212),
    ("csl", "test"): (1000, "0", "999", 5105),
    ("csl_titles", "dev"): (1000, "0", "999", 1000),
    ("csl_titles", "test"): (1000, "0", "999", 1000),
    ("csl_titles", "categories"): (8000, "0", "7999", 0),
    ("duc2001", "test"): (308, "AP830325-0143", "WSJ920211-0036", 2488),
    ("duc2003", "train"): (39, "d100", "d31041", 156),
    ("duc2004", "test"): (50, "d30001", "d31050", 200),
    ("inspec", "train"): (1000, "6", "1460", 9788),
    ("inspec", "dev"): (500, "15", "1929", 4575),
    ("inspec", "test"): (500, "2", "2200", 4913),
    ("dialogsum", "dev"): (500, "dev_0", "dev_499", 500),
    ("dialogsum", "test"): (500, "test_0", "test_499", 1500),
    ("inspec_gen", "test"): (500, "0", "499", 4913),
    ("krapivin_gen", "test"): (400, "0", "399", 2339),
    ("nus_gen", "test"): (211, "0", "210", 2458),
    ("semeval_gen", "test"): (100, "0", "99", 1466),
    ("krapivin", "test"): (460, "0", "459", 2641),
    ("nus_abstracts", "test"): (211, "0", "210", 2458),  # the file has 3 empty phrases besides
    ("semeval2010_abstracts", "test"): (100, "0", "99", 1506),  # and this one 1
    ("kdd", "test"): (755, "0", "14477329", 3093),
    ("kp20k_sample", "train"): (991, "0", "999", 5354),
    ("kp20k_sample", "dev"): (1000, "0", "999", 5202),
    ("kp20k_sample", "test"): (1000, "0", "999", 5237),
    ("kpcrowd", "train"): (450, "art_and_culture-20893614", "tech-20955348", 22298),
    ("kpcrowd", "test"): (50, "art_and_culture-20880868", "tech-20914269", 2310),
    ("lcsts", "test"): (725, "0", "724", 725),
    ("news_writers", "test"): (
        109,
        "0adb86356834452298d180104ff54179",
        "20e2986b31f649d4bd02689346e73b4d",
        302,
    ),
    ("nus", "test"): (209, "1", "215", 2507),
    ("sample_keyphrases", "train"): (16, "wind-blades", "concrete-clay", 106),
    ("sample_keyphrases", "test"): (20, "tidal-turbines", "library-fines", 131),
    ("sample_summaries", "train"): (18, "wind-blades", "cluster-recall", 36),
    ("sample_summaries", "test"): (23, "tidal-turbines", "cluster-lander", 46),
    ("scitldr", "train"): (1992, "SysEexbRb", "BJgMFxrYPB", 1992),
    ("scitldr", "dev"): (619, "rJlnfaNYvB", "H1e2wNB3hV", 1453),
    ("scitldr", "test"): (618, "SJ1Xmf-Rb", "BJe8niAqKX", 1967),
    ("semeval2010", "train"): (144, "C-41", "J-74", 2223),
    ("semeval2010", "test"): (99, "C-1", "J-32", 1451),
    ("semeval2017", "test"): (493, "S0003491613001516", "S2352179115300041", 8529),
    ("sogou", "all"): (90, "C000008/10", "C000024/19", 0),
    ("thucnews", "dev"): (10000, "0", "9999", 0),
    ("thucnews", "test"): (10000, "0", "9999", 0),
    ("web_ja", "test"): (99, "200-1", "20000-99", 1095),
    ("wikinews_fr", "test"): (100, "43971", "45789", 966),
    ("www", "test"): (1330, "183", "14475693", 6405),
}
MARKUP = ("\r", "\xad", "-LRB-", "<eos>", "<peos>", "<digit>", "&AMP;", "&QL;", "</TEXT>", "<h1>", "&#8217;")


@pytest.mark.parametrize(("name", "split"), PINNED)
def test_counts_and_ids_are_pinned_and_no_markup_is_left(name, split, shared):
    documents = list(load_documents(name, split))
    gold = sum(len(document.keyphrases or document.summaries or ()) for document in documents)
    assert (len(documents), documents[0].id, documents[-1].id, gold) == PINNED[name, split]
    assert len({document.id for document in documents}) == len(documents)
    assert manifest(name).splits[split] in (None, len(documents))
    phrases = [form for document in documents for item in document.keyphrases or () for form in item]
    everything = " ".join([*(document.item("keyphrases").text for document in documents), *phrases])
    assert [code for code in MARKUP if code in everything] == ["<digit>"] * name.endswith("_gen")


@pytest.mark.parametrize("name", dataset_names())
def test_every_set_has_its_facts_and_a_pin(name):
    facts = manifest(name)
    assert facts.terms and facts.labelled_by and (facts.bibtex or name.startswith("sample_"))
    assert facts.hub or {(name, split) for split, count in facts.splits.items() if count} <= PINNED.keys()
    assert (facts.task == "summaries") == bool(facts.protocol and facts.metrics and facts.budget)


def test_inspec_has_titles_unwrapped_phrases_and_two_gold_sets(shared):
    free, controlled = load_dataset("inspec"), load_dataset("inspec", gold="controlled")
    assert all(
        document.title and "\n" not in document.title + document.sources[0] for document in free.documents
    )
    assert not any("\t" in phrase for document in free.documents for (phrase,) in document.keyphrases)
    assert (free.gold, free.train_name) == ("uncontrolled", "inspec/train")
    assert free.documents[0].keyphrases != controlled.documents[0].keyphrases
    assert list(controlled.train) == list(controlled.train) != list(free.train)


def test_only_semeval_test_gold_is_stemmed(shared):
    dataset = load_dataset("semeval2010")
    assert dataset.gold_stemmer == "porter-classic"
    assert "C-86" in dataset.notes[0]
    assert all(document.title and document.sections[0][0] == "abstract" for document in dataset.documents)
    train, stemmer = training_documents("semeval2010")
    assert stemmer is None
    assert any(forms[0].endswith("ing") for forms in next(iter(dataset.train)).keyphrases)
    assert train == dataset.train


def test_the_evaluated_split_is_never_its_own_training_data(shared):
    assert load_dataset("csl").train_name == "csl/dev"
    assert load_dataset("csl", "dev").train is None
    assert load_dataset("sample_keyphrases", "train").train is None


def test_duc2004_trains_on_clusters_that_share_nothing_with_it(shared):
    dataset = load_dataset("duc2004")
    assert {(len(cluster.sources), len(cluster.summaries)) for cluster in dataset.documents} == {(10, 4)}
    assert not {cluster.id for cluster in dataset.train} & {cluster.id for cluster in dataset.documents}


def test_a_title_that_is_the_summary_is_kept_from_the_methods(shared):
    documents = load_dataset("csl_titles").documents
    assert not any(document.title for document in documents)
    assert len({document.category for document in documents}) == 13


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["inspek"], "Did you mean 'inspec'"),
        (["inspec", "valid"], "Choose from: dev, test, train"),
        (["inspec", None, "author"], "controlled, uncontrolled"),
        (["kdd", None, "author"], "only one gold set"),
        (["thucnews"], "only trains and tests the category classifier"),
    ],
)
def test_a_wrong_choice_names_the_right_ones(arguments, message):
    with pytest.raises(InputError, match=message):
        load_dataset(*arguments)


def test_missing_restricted_files_say_where_to_apply_and_where_to_put_them(tmp_path, monkeypatch):
    monkeypatch.setenv("KEYBENCH_DATA", str(tmp_path))
    with pytest.raises(InputError, match=rf"duc\.nist\.gov.*{tmp_path / 'duc2004'}"):
        load_dataset("duc2004")
    monkeypatch.delenv("KEYBENCH_DATA")
    with pytest.raises(InputError, match="KEYBENCH_DATA set to"):
        load_dataset("lcsts")


def test_restricted_files_are_found_at_any_depth_and_in_any_case(tmp_path, monkeypatch):
    docs = tmp_path / "DUC2004" / "tasks1and2" / "docs" / "D30001T"
    models = tmp_path / "DUC2004" / "eval" / "models"
    for folder in (docs, models):
        folder.mkdir(parents=True)
    (docs / "apw19980101.0001").write_text("<DOC><TEXT>\nOwls hoot \nat night.\n</TEXT></DOC>")
    (models / "D30001.M.100.T.A").write_text("Owls hoot.\n")
    (models / "D30001.M.100.T.65").write_text("A system's summary.\n")
    shutil.copytree(models, models.with_name("copy"))
    monkeypatch.setenv("KEYBENCH_DATA", str(tmp_path))
    dataset = load_dataset("duc2004")
    (cluster,) = dataset.documents
    assert (cluster.id, cluster.sources, cluster.summaries) == (
        "d30001",
        ("Owls hoot at night.",),
        ("Owls hoot.",),
    )
    assert dataset.train is None
    assert "not comparable" in dataset.notes[-1]
    (models / "D30001.M.100.T.A").write_text("Another task's reference.\n")
    with pytest.raises(InputError, match="same name and different text"):
        load_dataset("duc2004")


def lcsts_pair(number, label=None):
    rating = f"<human_label>{label}</human_label>\r\n" if label else ""
    body = "<summary>\r\n 甲>乙\r\n</summary>\r\n<short_text>\r\n 甲比乙<大。\r\n</short_text>"
    return f"<doc id={number}>\r\n{rating}{body}\r\n</doc>\r\n"


def test_lcsts_keeps_well_rated_pairs_and_streams_part_one(tmp_path, monkeypatch):
    (tmp_path / "lcsts").mkdir()
    parts = {
        "III": lcsts_pair(0, 3) + lcsts_pair(1, 2),
        "II": lcsts_pair(0, 5),
        "I": lcsts_pair(0) + "<doc id=1>",
    }
    for part, text in parts.items():
        (tmp_path / "lcsts" / f"PART_{part}.txt").write_bytes(text.encode())
    monkeypatch.setenv("KEYBENCH_DATA", str(tmp_path))
    assert [pair.id for pair in load_documents("lcsts", "labelled")] == ["II-0", "0"]
    train = iter(load_dataset("lcsts").train)
    first = next(train)
    assert (first.id, first.sources, first.summaries) == ("I-0", ("甲比乙<大。",), ("甲>乙",))
    with pytest.raises(InputError, match="cut off"):
        next(train)


def test_sogou_reads_the_original_gbk(tmp_path, monkeypatch):
    text = "昨晚的足球比赛十分精彩，主队最终获得了胜利。"
    (tmp_path / "sogou" / "C000014").mkdir(parents=True)
    (tmp_path / "sogou" / "C000014" / "10.txt").write_bytes(text.encode("gbk"))
    monkeypatch.setenv("KEYBENCH_DATA", str(tmp_path))
    assert [(entry.sources, entry.category) for entry in load_documents("sogou")] == [((text,), "sports")]


@pytest.mark.parametrize("dateline", ["", "OSLO _ ", "OSLO, Norway (AP) - ", "OSLO, May 3 (Xinhua) -- "])
def test_a_story_loses_its_markup_notes_and_dateline(dateline):
    sgml = (
        f"<SLUG>BC-OWLS</SLUG><TEXT>\n<P>\n   {dateline}NASA &AMP; friends _ and\nowls. &QL;\n</P>\n"
        "<ANNOTATION>\n(STORY CAN END HERE)\n</ANNOTATION>\n<P>\n   They hoot.\n</P>\n</TEXT>"
    )
    assert story(sgml) == "NASA & friends _ and owls.\n\nThey hoot."


def test_a_paper_is_split_into_its_title_and_sections():
    paper = parse_paper(
        "1",
        "Counting Owls in\nDark Woods*\nA. Author\nABSTRACT\nWe count owls\nin dark woods.\n"
        "General Terms: Theory\n1. COUNTING IN\nDARK WOODS\nOur counting works\nAXIS LABEL\n"
        "2. REFERENCES\n[1] Owls.",
    )
    assert paper.title == "Counting Owls in Dark Woods"
    assert paper.sections == (
        ("abstract", "We count owls in dark woods."),
        ("general terms", "Theory"),
        ("counting in dark woods", "Our counting works AXIS LABEL"),
        ("references", "[1] Owls."),
    )
