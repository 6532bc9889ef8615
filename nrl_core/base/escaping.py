"""How ids are respelled where a format cannot hold them as they are. Distinct ids always stay distinct."""

import re
from collections.abc import Iterable
from urllib.parse import quote

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)'*(\s*[=+\-@]|[\t\r])")
_NOT_XML = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"


def not_formulas(texts: Iterable[str]) -> list[str]:
    """For CSV: an apostrophe before whatever a spreadsheet would run. Plain signed numbers need none."""
    return [f"'{text}" if _FORMULA.match(text) else text for text in texts]


def _without(characters: str, texts: Iterable[str]) -> list[str]:
    """Percent-encoded as in an address if any text holds one of the characters, and otherwise untouched."""
    texts = list(texts)
    if not re.search(f"[{characters}]", "".join(texts)):
        return texts
    pattern = re.compile(f"[%{characters}]")
    return [pattern.sub(lambda found: quote(found[0]), text) for text in texts]


def as_words(texts: Iterable[str]) -> list[str]:
    """For word2vec text, where white space ends the id."""
    return _without(r"\s", texts)


def as_cells(texts: Iterable[str]) -> list[str]:
    """For tab-separated lines with no quoting."""
    return not_formulas(_without(r"\t\r\n", texts))


def as_xml(texts: Iterable[str]) -> list[str]:
    """XML has no way to write most control characters."""
    return _without(_NOT_XML, texts)
