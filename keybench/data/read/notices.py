"""The publisher's copyright notice, which databases append to an abstract."""

import re

_LONGEST = 600  # characters, as with an open-access licence
# Unlike the sign after a product's name, it starts a sentence or has a notice's words.
# "(c)" could also number the items of a list.
_START = re.compile(
    r"""(?<=[.!?)\]"”’])\s++(?:(?:Crown )?Copyright:?\s)?(?:©|\([Cc]\)\s(?:19|20)\d\d,?\s[A-Z])"""
    r"|(?<=[.!?])(?:Copyright\s)?©"
    r"|\s(?:Copyright\s)?©(?=[^©]{0,120}(?:All rights reserved|Licensee |exclusive licen[cs]e))"
)


def without_notice(abstract: str) -> str:
    found = _START.search(abstract, max(len(abstract) - _LONGEST, 0))
    return abstract[: found.start()] if found else abstract
