import pytest

from keybench.data.markers import between_markers, title_and_text, without_markers


@pytest.mark.parametrize(
    "text",
    [
        "<t> One. </t> <t> Two. </t>",
        "<t>One.</t><t>Two.</t>",
        "One.<q>Two.",
        "One. <n>Two.",
        "<S> One. </S>\n<S> Two. </S>",
        "</s><s>One.<n>Two.</s><pad><pad>",
        "One. [X_SEP] Two. [SEP]",
        "One. <EOS> Two.",
        "<sent> One. </sent> <sent> Two. </sent>",
        "One.<br/>Two.<br>",
        "[START] One. <extra_id_0> Two. [STOP]",
    ],
)
def test_markers_are_sentence_ends(text):
    assert without_markers(text) == "One.\nTwo."


@pytest.mark.parametrize(
    "text", ["A List<T> or Set<S> or list<t>. ", "If p <q and n> 2", "<digit> <unk> [1]"]
)
def test_other_angle_brackets_are_text(text):
    assert without_markers(text) == text


def test_a_marker_is_no_phrase():
    assert between_markers("<peos>") == []
    assert between_markers("tidal turbines <peos> renewable energy") == ["tidal turbines", "renewable energy"]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("tides . <eos> the sea rose .", ("tides .", "the sea rose .")),
        ("the sea rose . <eos>", ("", "the sea rose .")),
        ("a . <eos> b . <eos> c .", ("", "a .\nb .\nc .")),
        ("the sea rose .", ("", "the sea rose .")),
    ],
)
def test_one_inner_eos_ends_the_title(text, parts):
    assert title_and_text(text) == parts
