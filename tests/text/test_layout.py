import pytest
from hypothesis import given
from hypothesis import strategies as st

import keybench as kb
from keybench.data.model import Document
from keybench.methods.summary.shared.sentences import Sentences
from tests.helpers import corpus_of

README = """---
title: Front matter
tags:
  - hidden
---

# Tidal power #

[![Build](https://example.org/badge.svg)](https://example.org/ci)
<img src="logo.png" width=40> <!-- a remark -->

**Tides are regular.** Wind is _not_. The [**MeyGen** project](https://example.org/a_(b)) calls `__init__`.

```python
import tidal_model

# a comment
```

> The __turbine blades__ rust
> in salt water.

Costs
-----
| Site | Power |
|------|------:|
| MeyGen | 6 MW |

[site]: https://example.org
"""


def sentences(text, language="en"):
    return Sentences.of(corpus_of([text], "summaries", language)).texts


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_is_read_as_it_is_shown(line_end):
    assert sentences(README.replace("\n", line_end)) == [
        "Tidal power",
        "Tides are regular.",
        "Wind is not.",
        "The MeyGen project calls __init__.",
        "The turbine blades rust in salt water.",
        "Costs",
        "Site | Power",
        "MeyGen | 6 MW",
    ]


def test_spans_point_into_the_text_with_its_markup():
    text = "# Notes\n\nThe __turbine__ blades are in [salt wa-\nter](https://example.org)."
    found = {p.text: text[slice(*p.spans[0])] for p in kb.extract([text], "first_phrases")[0]}
    assert found == {"Notes": "Notes", "turbine blades": "turbine__ blades", "salt water": "salt wa-\nter"}


@pytest.mark.parametrize(
    "text",
    [
        "Take a_i*b_j, 2*3*4, A* and B*, *args, $x^*$ or $y^*$.",
        "See x[i](y) in [3][4], if a<b and c>d.",
        "It is `` wrong '' and `odd' or `worse'.",
        "|x| is the norm.",
        "The norm is |x |",
        "> 5 mm of rain fell.",
    ],
)
def test_signs_that_are_no_markup_stay(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    "text",
    ["Tides\n~~~\nThey rise.\n\nWinds\n~~~\nThey blow.", "---\nThey rise.\n\n---\n", "```\nThey rise."],
)
def test_rules_and_open_fences_hide_no_prose(text):
    assert "They rise." in sentences(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Cost of repairs\nSalt corrodes\nthe blades.", "Cost of repairs/Salt corrodes the blades."),
        (
            "1. Fit the blade\n2. Lay the cable\n3) Run it again.",
            "1. Fit the blade/2. Lay the cable/3) Run it again.",
        ),
        (
            "We pay for\n- new blades,\n* long sea\n  cables.\n• boats",
            "We pay for/new blades,/long sea cables./boats",
        ),
        ("Tidal turbines\nWind farms\nsolar panels", "Tidal turbines/Wind farms/solar panels"),
        ("Tidal turbines\nThey turn fast.\nThey rust.", "Tidal turbines/They turn fast./They rust."),
        (
            "The costs of the first year are all listed in Table\n2. They fell later.",
            "The costs of the first year are all listed in Table 2./They fell later.",
        ),
    ],
)
def test_headings_and_list_items_are_not_wrapped_prose(text, expected):
    assert sentences(text) == expected.split("/")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Tur-\nbines need mainte- \r\n  nance.", "Turbines need maintenance."),
        ("en", "It is costly -\nsalt corrodes.", "It is costly - salt corrodes."),
        ("en", "Both short-\nand long-term fact-\nor costs.", "Both short- and long-term factor costs."),
        ("en", "Low-\npower Anglo-\nSaxon COVID-\n19 data.", "Low-power Anglo-Saxon COVID-19 data."),
        ("en", "A tide-\nmill is a tidemill.", "A tidemill is a tidemill."),
        ("en", "They re-\nsign and re-sign.", "They re-sign and re-sign."),
        ("de", "Grö-\nßere Ein-\nund Ausgänge.", "Größere Ein- und Ausgänge."),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_is_the_words_own(language, text, expected):
    assert sentences(text, language) == [expected]


def test_a_divided_word_is_the_same_phrase_whatever_the_batch():
    text = "Tidal tur-\nbines are tidal turbines."
    for others in ([], ["Tur-bines and tur-bines."]):
        [phrase] = kb.extract([text, *others], "first_phrases")[0]
        assert (phrase.text, len(phrase.spans)) == ("Tidal turbines", 2)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["Music changed in the '90s.", "Sales fell.", "The artists' pay shrank."]),
        ("en", ['One is 27" wide.', "It is cheap.", 'The other is 32" wide.']),
        ("en", ['He said "Go. Take bus 2" and left.', 'It is 27" wide.']),
        ("de", ["Im 19. Jahrhundert kam der 2. Teil.", "Es waren 19.", "Die Leute gingen."]),
        ("da", ["Det 19. århundrede kom.", "Det gik."]),
        ("fr", ["M. Dupont voit Mme. Durand et le Dr. Roux.", "Il part."]),
    ],
)
def test_elisions_inches_ordinals_and_titles_move_no_sentence_end(language, expected):
    assert sentences(" ".join(expected), language) == expected


PIECES = [
    "*",
    "**",
    "_",
    "`",
    "```",
    "[",
    "](a)",
    "# ",
    "- ",
    "-",
    "|",
    "> ",
    "\n",
    "\r\n",
    " ",
    "ab",
    "É. ",
    "'s",
    '"',
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_hiding_markup_moves_no_offset(text):
    corpus = corpus_of([Document("d", (text, text), title=text)])
    [item] = corpus.items
    wording = corpus.wordings[0]
    assert all(new in (old, "\x1f", "\u00ad") for old, new in zip(item.text, wording, strict=True))
    assert all(Sentences.of(corpus).texts)
