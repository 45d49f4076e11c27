"""Words as translators count them for their pay."""

import re

import regex

from cotton_contracts.values import Line
from cotton_domain.markup import display
from cotton_domain.markup.reading import reader

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}][^\s{_UNSPACED}]*+")
_ASCII_WORD = re.compile(r"\w\S*+", re.ASCII)
"""The same for ASCII, and several times as quick."""


def words_in(line: Line) -> int:
    """Of the source, without its markup. Each Chinese or Japanese character counts as one."""
    lines = [line]
    if line.source_plural:
        forms = line.source, line.source_plural
        lines = [line.model_copy(update={"source": text, "source_plural": None}) for text in forms]
    texts = (display.words(reader(each).source) for each in lines)
    return sum(len((_ASCII_WORD if text.isascii() else _WORD).findall(text)) for text in texts)
