"""The same papers, as databases, reference managers, toolkits and typesetters save them."""

import csv
import io
import json
import textwrap
import zipfile
from html import escape
from typing import NamedTuple


class Paper(NamedTuple):
    title: str
    text: str
    phrases: list


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def json_lines(papers):
    records = ({"title": title, "text": text, "keyphrases": phrases} for title, text, phrases in papers)
    return "".join(json.dumps(record) + "\n" for record in records)


def scopus(papers, without=()):
    rows = [
        {
            "Authors": "Ito K.; Roe J.",
            "Title": title,
            "Year": 2020 + number % 2,
            "Source title": "Journal of Things",
            "Cited by": "",
            "Abstract": text,
            "Author Keywords": "; ".join(phrases),
            "Index Keywords": "Article; Human",
            "References": "Roe J., On things, J. Things, 4, pp. 1-9, (2011); Ito K., More things, (2015)",
            "Document Type": "Article",
            "Source": "Scopus",
            "EID": f"2-s2.0-{number}",
        }
        for number, (title, text, phrases) in enumerate(papers)
    ]
    names = [name for name in rows[0] if name not in without]
    return "\ufeff" + table([names, *([row[name] for name in names] for row in rows)], quoting=csv.QUOTE_ALL)


def _tags(number, paper):
    return {
        "PT": "J",
        "AU": "Ito, K",
        "TI": paper.title,
        "SO": "JOURNAL OF THINGS",
        "DT": "Article",
        "DE": "; ".join(paper.phrases),
        "ID": "MODEL; SYSTEM",
        "AB": paper.text,
        "PY": str(2020 + number % 2),
        "UT": f"WOS:{paper.title.encode().hex()[:30]}",
    }


def web_of_science_tabbed(papers):
    records = [_tags(*each) for each in enumerate(papers)]
    lines = ["\t".join(records[0]), *("\t".join(record.values()) + "\t" for record in records)]
    return "\r\n".join([*lines, ""])


def _wrapped(text, width, indent=""):
    return f"\n{indent}".join(textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False))


def web_of_science_tagged(papers):
    records = (
        "".join(f"{tag} {_wrapped(value, 70, '   ')}\n" for tag, value in _tags(*each).items()) + "ER\n\n"
        for each in enumerate(papers)
    )
    return f"\ufeffFN Clarivate Analytics Web of Science\nVR 1.0\n{''.join(records)}EF"


def ris(papers, between="\nKW  - ", title_tag="TI", text_tag="AB"):
    return "".join(
        f"TY  - JOUR\nAU  - Ito, K.\nAU  - Roe, J.\n{title_tag}  - {title}\nPY  - 2020\n{text_tag}  - {text}\n"
        f"KW  - {between.join(phrases)}\nUR  - https://example.org/\nER  - \n\n"
        for title, text, phrases in papers
    )


def latex(text):
    signs = {"é": r"{\'e}", "ü": r"\"{u}", **{sign: f"\\{sign}" for sign in "%&$#_"}}
    return text.translate(str.maketrans(signs))


def bibtex(papers, between=", ", field="keywords", more=""):
    return "% Encoding: UTF-8\n@string{jot = {Journal of Things}}\n\n" + "".join(
        f"@Article{{Ito2020,\n  author = {{Ito, K. and Roe, J.}},\n  title = {{{{{latex(title)}}}}},\n"
        f"  journal = jot,\n  year = 2020,\n  Abstract = {{{_wrapped(latex(text), 70, '    ')}}},\n"
        f'  {field} = "{{{latex(between.join(phrases))}}}",\n{more}}}\n\n'
        for title, text, phrases in papers
    )


def aligned(papers, source, target):
    return {
        source: "".join(f"{title} <eos> {text}\n" for title, text, _ in papers),
        target: "".join(";".join([phrases[0], "<peos>", *phrases[1:]]) + "\n" for *_, phrases in papers),
    }


def a_row_for_each_phrase(papers, has_ids):
    rows = [
        [f"p{number}", title, text, phrase]
        for number, (title, text, phrases) in enumerate(papers)
        for phrase in phrases
    ]
    return table(row[not has_ids :] for row in [["id", "title", "text", "keyword"], *rows])


def html(title, text):
    return (
        "<!DOCTYPE html><html><head><title>Things | Home</title><style>p {color: red}</style></head><body>"
        "<nav><a href='/'>Home page</a></nav><script>track('reader')</script>"
        f"<h1>{escape(title)}</h1>\n<p>{_wrapped(escape(text), 60, '  ')}</p><footer>Cookie policy</footer></body>"
    )


def word(*paragraphs):
    """Word cuts a paragraph into runs, in the middle of words too."""
    runs = (
        "".join(f'<w:r><w:t xml:space="preserve">{escape(run)}</w:t></w:r>' for run in (text[:3], text[3:]))
        for text in paragraphs
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
            f"{''.join(f'<w:p>{each}</w:p>' for each in runs)}</w:body></w:document>",
        )
    return content.getvalue()


def pdf(*paragraphs, is_locked=False):
    """One page. Without any paragraph, it is as a scan is to a reader of text."""
    lines = (line for paragraph in paragraphs for line in _wrapped(paragraph, 95).split("\n"))
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines)
    stream = f"BT /F 9 Tf 12 TL 40 800 Td {shown}ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{'/Encrypt 6 0 R' * is_locked}>>\n%%EOF".encode()


def folder_of(papers, suffix, page):
    files = {f"{number}.{suffix}": page(title, text) for number, (title, text, _) in enumerate(papers)}
    return files | {f"{number}.key": "\n".join(phrases) for number, (*_, phrases) in enumerate(papers)}
