import pytest

from keybench.data.tasks import Budget
from keybench.methods.llm.reading import CUT_OFF, OVER_BUDGET, REFUSED, UNREADABLE, keyphrases_in, summary_in

TEXT = "Tidal turbines turn ocean currents into electricity."


def samples(*texts, ending="complete"):
    return [{"text": text, "ending": ending} for text in texts]


def phrases(given, text=TEXT):
    found = keyphrases_in(given, text, "en")
    return [phrase.text for phrase in found], found.flags


@pytest.mark.parametrize(
    "answer",
    [
        '{"keyphrases": ["tidal turbines", "ocean currents"]}',
        "tidal turbines; ocean currents",
        "Here are the keyphrases:\n1. **tidal turbines**\n2. **ocean currents**",
        "<think>Sorry, moon?</think>\ntidal turbines, ocean currents",
    ],
)
def test_an_answer_is_read_in_any_usual_form(answer):
    assert phrases(samples(answer)) == (["tidal turbines", "ocean currents"], ())


@pytest.mark.parametrize(
    "answer",
    [
        '{"keyphrases": ["tidal turbines", "ocean currents", "electr',
        '```json\n[\n  "tidal turbines",\n  "ocean currents"',
        'Here you are:\n{"keyphrases": ["tidal turbines", "ocean currents", ',
        "tidal turbines; ocean currents; electr",
        "tidal turbines, ocean currents, electr",
        "1. tidal turbines\n2. ocean currents\n3. electr",
    ],
)
def test_a_cut_off_answer_keeps_its_whole_phrases(answer):
    assert phrases(samples(answer, ending="cut off")) == (["tidal turbines", "ocean currents"], (CUT_OFF,))


@pytest.mark.parametrize(
    ("given", "flags"),
    [
        (samples("No.", ending="refused"), (REFUSED,)),
        (samples("I'm sorry, but I can't help with that."), (REFUSED,)),
        (samples(""), (UNREADABLE,)),
        (samples("<think>Tides, then", ending="cut off"), (CUT_OFF, UNREADABLE)),
        ([], ()),
    ],
)
def test_no_answer_is_an_empty_prediction_that_is_counted(given, flags):
    assert phrases(given) == ([], flags)
    assert summary_in(given, TEXT, "en", Budget(9, "words")) == ("", flags)


def test_a_summary_may_open_as_its_text_does():
    letter = "I am sorry to report that the dam broke."
    assert summary_in(samples(letter), letter, "en", Budget(20, "words")) == (letter, ())


def test_samples_vote_by_stem_for_as_many_phrases_as_each_has():
    given = samples("moon; tide; tides; salt", "sea; Tides; moon", "wind; tide; sea", "I cannot do that.")
    assert phrases(given) == (["tide", "moon", "sea"], (REFUSED,))


def test_the_most_typical_summary_is_kept():
    given = samples(
        "The moon is far.", "Tides make power.", "Tides make cheap power.", "Cheap power is near."
    )
    assert summary_in(given, TEXT, "en", Budget(9, "words")).text == "Tides make cheap power."


@pytest.mark.parametrize(
    ("budget", "kept", "flags"),
    [
        (Budget(7, "words"), "Tides make power.\nThe moon makes tides.", ()),
        (Budget(5, "words"), "Tides make power.\nThe moon", (OVER_BUDGET,)),
        (Budget(1, "sentences"), "Tides make power.", (OVER_BUDGET,)),
    ],
)
def test_a_summary_keeps_to_the_budget(budget, kept, flags):
    given = samples("Here is a summary: Tides make power. The moon makes tides.")
    assert summary_in(given, TEXT, "en", budget) == (kept, flags)
