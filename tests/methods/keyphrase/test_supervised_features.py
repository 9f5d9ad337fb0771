import math
from dataclasses import replace

import numpy as np
import pytest

from keybench.data.catalog.named_sets import load_dataset
from keybench.data.model import Document
from keybench.errors import InputError
from keybench.methods.keyphrase.shared.selection import CandidateSelection, phrase_fingerprints
from keybench.methods.keyphrase.shared.supervised.examples import Examples
from keybench.methods.keyphrase.shared.supervised.external import read_list, read_lists
from keybench.methods.keyphrase.shared.supervised.features import Features
from keybench.methods.keyphrase.shared.supervised.memory import Memory
from keybench.methods.keyphrase.shared.supervised.shortlist import Shortlist
from keybench.methods.keyphrase.shared.supervised.structural import ZONES, zones
from tests.helpers import corpus_of, training_of

SELECTION = CandidateSelection("inner_stop_ngrams", max_words=5)
TRAINING = [
    Document("1", ("Tides, moons.",), keyphrases=(("tide",),)),
    Document("2", ("Tides, rocks.",), keyphrases=(("tide",),)),
    Document("3", ("Sand, moons.",), keyphrases=(("sand",),)),
]
FAMILIES = ("statistical", "structural", "syntactic", "external", "relatedness")


def table(document, features=Features()):  # noqa: B008
    """Each candidate's features, by name."""
    state = Examples(training_of(TRAINING), SELECTION, features.views).state
    state.update(read_lists(features.used_lists, "en"))
    shortlist = Shortlist.of(SELECTION.select(corpus_of([document])), Memory(state), 100, features.syntactic)
    names, values = features.table(shortlist)
    rows = (dict(zip(names, row, strict=True)) for row in values.tolist())
    return dict(zip(shortlist.candidates.texts, rows, strict=True))


def check(row, **expected):
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_worked_example_of_the_statistical_family():
    rows = table("Tides and moons. High tides follow the tides.")
    # Half the training candidates are gold. "tide" is 2 times in 2, and "moon" 0 times in 2.
    check(rows["Tides"], phrase_lift=math.log(3 / 2), gold_count=math.log(3), idf=math.log(4 / 3))
    check(rows["moons"], phrase_lift=math.log(1 / 2), gold_count=0)
    check(rows["Tides"], count=math.log(3), spread=8 / 10, alone=2 / 3, extension_before=1 / 3)
    check(rows["High tides"], length=2, first_position=3 / 8, share_of_suffix=1 / 3, share_of_prefix=1)


def test_worked_example_of_the_structural_family():
    sections = (("2 Method", "Dams, dams."), ("Concluding remarks", "Dams, tides."))
    rows = table(Document("d", ("Tides, turbines.",), "Tidal turbines", sections))
    once, twice = math.log(2), math.log(3)
    check(rows["turbines"], in_title=once, in_abstract=once, in_body=0, words_in_title=1)
    check(rows["Dams"], in_title=0, in_body=twice, in_conclusion=once, words_in_abstract=0)


def test_headings_left_in_the_running_text_open_sections():
    corpus = corpus_of(["Our introduction of owls 1. INTRODUCTION Bats 2. METHOD Mice.\n\nReferences\n\nElk"])
    zone = dict(zip(np.array(corpus.vocabulary.words)[corpus.word], zones(corpus), strict=True))
    found = [ZONES[zone[word]] for word in ("owls", "Bats", "Mice", "Elk")]
    assert found == ["abstract", "introduction", "body", "references"]


def test_worked_example_of_the_syntactic_family():
    rows = table("We built a large neural network (NN). The NN is a digital signal processor (DSP).")
    check(rows["large neural network"], whole_noun_phrase=1, determiner_before=1, adjectives=2 / 3)
    check(rows["neural network"], noun_phrase=1, whole_noun_phrase=0, defined_acronym_count=math.log(3))
    check(rows["signal processor"], defined_acronym_count=0)
    check(rows["NN"], acronyms=1, in_brackets=1 / 2)


def test_worked_example_of_the_relatedness_family():
    rows = table("Tides and moons.")
    whole, *parts = (rows[text] for text in ("Tides and moons", "Tides", "moons"))
    check(whole, lead_over_shorter=whole["promise"] - max(part["promise"] for part in parts))
    check(parts[1], lead_over_longer=parts[1]["promise"] - whole["promise"], leaders_in_sentence=2)
    check(whole, singlerank=math.log(1 + 2))  # two words of equal rank


def test_worked_example_of_the_external_family(tmp_path):
    (titles := tmp_path / "titles").write_text("High_tide\nSand\n")
    (log := tmp_path / "log").write_text("high tides\t4\nmoon\nhigh tide\n")
    rows = table("High tides, moons.", Features(lists=(titles, log)))
    check(rows["High tides"], in_list0=1, count_in_list1=math.log(6))
    check(rows["moons"], in_list0=0, in_list1=1)


def test_each_family_can_be_switched_off_alone(tmp_path):
    (titles := tmp_path / "titles").write_text("tide\n")
    everything = Features(lists=(titles,))
    names = set(table("Tides.", everything)["Tides"])
    lost = [names - set(table("Tides.", replace(everything, **{off: False}))["Tides"]) for off in FAMILIES]
    assert all(lost)
    assert sum(map(len, lost)) == len(names)
    with pytest.raises(InputError, match="No feature is left"):
        Features(**dict.fromkeys(FAMILIES, False) | {"external": True})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \n\n"])
def test_a_list_reads_the_same_however_it_is_saved(tmp_path, encoding, end):
    (path := tmp_path / "list").write_bytes(
        end.join(["Café owner\t 3", "café_owners\t", "tide"]).encode(encoding)
    )
    assert read_list(path, "en").of(phrase_fingerprints(["café owner", "tide"], "en")).tolist() == [4, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [("tide\t3\nmoon\tmany\n", "line 2: 'many' is not a count"), (" \n", "no phrases"), (None, "Can't read")],
)
def test_a_bad_list_is_refused(tmp_path, content, message):
    if content is not None:
        (tmp_path / "list").write_text(content)
    with pytest.raises(InputError, match=message):
        read_list(tmp_path / "list", "en")


def test_a_training_document_sees_the_counts_of_a_fit_without_it():
    documents, views = list(load_dataset("sample_keyphrases").train)[:6], Features().views
    examples = Examples(training_of(documents), SELECTION, views)
    ((batch, memory),) = examples.rows(lambda candidates: candidates)
    without = Memory(Examples(training_of(documents[:2] + documents[3:]), SELECTION, views).state)
    for view in views:
        for name, (item, keys) in batch.observe(view).items():
            item = np.full(len(item), 2)
            assert memory.count(name, item, keys).tolist() == without.count(name, item, keys).tolist(), name
