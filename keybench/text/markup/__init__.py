"""Markup, hidden without moving any other character. A parser runs only where the text shows its markup."""

from keybench.text.markup import html, latex, markdown
from keybench.text.markup.layout import hide_line_marks
from keybench.text.markup.wording import HIDDEN

__all__ = ["HIDDEN", "hide_markup"]


def hide_markup(text: str) -> str:
    """The text as a reader would see it, at the same offsets."""
    text = text.replace(HIDDEN, " ")
    if not html.is_page(text) and markdown.is_markdown(text):
        text = markdown.wording(text)
    elif latex.is_latex(text):
        text = latex.wording(text)
    if html.is_html(text):
        text = html.wording(text)
    return html.decode_references(hide_line_marks(text))
