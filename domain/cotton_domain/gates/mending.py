"""Puts right those of a model's slips that have only one right answer, to save a turn."""

import regex

from cotton_contracts.values import Line, Text
from cotton_domain.gates.spacing import SPACES, edges, ends_wide
from cotton_domain.markup.reading import reader

_FENCED = regex.compile(r"\s*+```(?:[\w+-]*+\n)?(?P<text>(?:(?!```).)+)```\s*+", regex.DOTALL)
_AFTERWORD = regex.compile(r"(?<=[.!?…]) \(\p{L}{3,20}: .+\)\s*+$", regex.DOTALL)
"""A labelled remark after the last sentence, such as the critique that the model was given."""
_ELISION = regex.compile(r"(?<=[\p{L}}])'(?=[\p{L}{#])")


def mended(line: Line, text: Text) -> Text:
    if isinstance(text, str):
        return _mended(line, text)
    return {form: _mended(line, wording) for form, wording in text.items()}


def _mended(line: Line, text: str) -> str:
    if "```" in text and "```" not in line.source and (fenced := _FENCED.fullmatch(text)):
        text = fenced["text"]
    if " (" in text and not any(mark in f"{line.source}{line.source_plural}" for mark in "(（:："):
        text = _AFTERWORD.sub("", text)
    if "'" in text:
        markup = reader(line)
        if "apostrophe" in markup.read(text).faults.keys() - markup.source.faults.keys():
            text = _ELISION.sub("’", text)
    return _with_edges(line.source, text)


def _with_edges(source: str, text: str) -> str:
    """The game joins and places texts by the spaces and line breaks at their ends."""
    words = text.strip(SPACES)
    if not words or not source.strip(SPACES):
        return text
    before, after = edges(source)
    if (before or after) and source in words:
        return text
    if not after and ends_wide(source) and text.endswith(": "):
        after = " "
    return before + words + after
