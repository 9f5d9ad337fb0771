"""ROUGE-1.5.5's word lists, which are downloaded on first use."""

from functools import cache

from keybench.data.catalog.download import fetch

_FOLDER = "andersjo/pyrouge/3b6c415204dbc2c8360a01d92533441f4aae95eb/tools/ROUGE-1.5.5/data"
_EXCEPTION_LISTS = {  # in the order that gives the original's database
    "adj": "8824cc24bbedd797b9702316b27f07cd4c2b76b629539f0a1276f03926758016",
    "adv": "e7291461b629abfe63301bbe1998cee09fd575ed7107abd7ea9763adb05bf0a8",
    "noun": "d265534245c0f0e04d9ab0e637c0441cbb648594528acb5be95400f5b565e654",
    "verb": "144dd8d21fab0b68839d1516ca4dbd1720f0d6ca58d04e7c35a5a6b8f8969991",
}
_STOP_LIST = "d8f6cc2db1084fc04b6269c3c6d20bfacbbb0832d2df3fefe76a9ddac350e766"


def _lines(name: str, sha256: str) -> list[str]:
    return fetch(f"{_FOLDER}/{name}", sha256).read_text("utf-8").splitlines()


@cache
def irregular_forms() -> dict[str, str]:
    """WordNet 2.0's irregular forms, each with its base form."""
    lists = (
        _lines(f"WordNet-2.0-Exceptions/{name}.exc", sha256) for name, sha256 in _EXCEPTION_LISTS.items()
    )
    return {words[0]: words[1] for lines in lists for words in map(str.split, lines)}


@cache
def smart_stop_words() -> frozenset[str]:
    return frozenset(_lines("smart_common_words.txt", _STOP_LIST))
