"""The ways in which publishers and converters lay out a list of keywords."""

import textwrap


def _wrapped(text, width=45):
    return textwrap.fill(text, width, break_on_hyphens=False)


def _capitals(phrases):
    return [phrase[0].upper() + phrase[1:] for phrase in phrases]


def _each(template, phrases):
    return "".join(template.format(phrase, number=number) for number, phrase in enumerate(phrases, 1))


LABELLED = {
    "semicolons": lambda phrases: "Keywords: " + "; ".join(phrases),
    "commas and a stop": lambda phrases: "Key words: " + ", ".join(phrases) + ".",
    "one a line": lambda phrases: "Keywords:\n" + "\n".join(phrases),
    "one a paragraph": lambda phrases: "Keywords\n\n" + "\n\n".join(_capitals(phrases)),
    "bullets": lambda phrases: "## Keywords\n" + _each("\n- {}", phrases),
    "numbers": lambda phrases: "KEYWORDS" + _each("\n{number}. {}", phrases),
    "a label each": lambda phrases: _each("Keyword {number}: {}\n", phrases).strip(),
    "wrapped": lambda phrases: _wrapped("Keywords: " + "; ".join(phrases)),
    "wrapped capitals": lambda phrases: _wrapped("Keywords: " + ", ".join(_capitals(phrases)) + "."),
    "ieee": lambda phrases: _wrapped("Index Terms—" + ", ".join(phrases) + "."),
    "hyphen": lambda phrases: "Index Terms-" + ", ".join(phrases),
    "lower case": lambda phrases: "keywords: " + ", ".join(phrases),
    "indented": lambda phrases: "\t    Keywords:  " + " | ".join(phrases),
    "springer": lambda phrases: _wrapped("Keywords " + " · ".join(_capitals(phrases))),
    "acm": lambda phrases: _wrapped("Additional Key Words and Phrases: " + ", ".join(phrases)),
    "spaced out": lambda phrases: "K E Y W O R D S\n" + _wrapped(", ".join(phrases)),
    "bold": lambda phrases: "**Keywords:** " + ", ".join(phrases),
    "underlined": lambda phrases: "Keywords\n========\n" + _each("\n* {}", phrases),
    "links": lambda phrases: "Keywords:" + _each("\n[{}](#)", phrases),
    "stops": lambda phrases: "Keywords: " + ". ".join(_capitals(phrases)) + ".",
    "dashes": lambda phrases: "Key words. " + " – ".join(phrases),
    "html": lambda phrases: "<h2>Keywords</h2><ul>" + _each("<li>{}</li>", phrases) + "</ul>",
    "latex": lambda phrases: "\\begin{keyword}\n" + " \\sep ".join(phrases) + "\n\\end{keyword}",
}
# Only the gold shows these to be lists, or where they end.
BARE = {
    "no label": "; ".join,
    "no label, one a line": "\n".join,
    "no label, wrapped": lambda phrases: _wrapped(", ".join(phrases) + "."),
    "no label, bullets": lambda phrases: _each("• {}\n", phrases),
    "unknown label": lambda phrases: "Tags: " + ", ".join(phrases),
    "spaces": lambda phrases: "Keywords: " + " ".join(phrases),
    "run together": lambda phrases: "Keywords" + "".join(_capitals(phrases)),
    "hyphenated": lambda phrases: "Keywords: " + "-\n".join(textwrap.wrap("; ".join(phrases), 30)),
}
