"""Chooses a line's dialects, and reads a text with them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cotton_contracts.values import Line
from cotton_domain.markup import (
    bbcode,
    braces,
    dialogue_manager,
    fluent,
    i18next,
    icu,
    ink,
    patterns,
    printf,
    renpy,
    richtext,
    rpgmaker,
    smart,
    twine,
    unreal,
    variables,
    yarn,
)
from cotton_domain.markup.tokens import MASK, Dialect, Scan, Source, Token
from cotton_domain.markup.twine_syntax import HARLOWE, SUGARCUBE

# Each of these gives braces its own meaning, so the first that applies is the only one.
_GRAMMARS = (
    ink.dialect,
    twine.dialect,
    rpgmaker.game_text,
    renpy.dialect,
    fluent.dialect,
    icu.dialect,
    unreal.dialect,
    smart.dialect,
)
# A dialect does not see what those before it have taken.
_BEFORE_BRACES = (dialogue_manager.dialect, rpgmaker.dialect, i18next.dialect)
_AFTER_BRACES = (
    variables.percents,
    printf.lookalikes,
    printf.dialect,
    variables.dollars,
    rpgmaker.note_tags,
    richtext.dialect,
    bbcode.dialect,
    variables.urls,
    richtext.entities,
    variables.colours,
    variables.escapes,
)
_OPENS_MARKUP = re.compile(r"[{}\[<%$&§/\\¥￥₩]")
"""Sources with none of these, which are most, share their dialects."""
_FOLLOW_THE_SOURCE = (ink.ENGINE, SUGARCUBE, HARLOWE)


class Reader(NamedTuple):
    """A line's dialects, and its source as they read it."""

    dialects: tuple[Dialect, ...]
    source: Scan
    plural: Scan | None

    def read(self, text: str) -> Scan:
        return _read(self.dialects, text)


def reader(line: Line, own_patterns: Sequence[str] = ()) -> Reader:
    return _reader(line.source, line.source_plural, line.engine, line.flags, tuple(own_patterns))


def spans(line: Line, text: str, patterns: Sequence[str] = ()) -> list[tuple[int, int]]:
    """Where the markup stands in a text of this line, in order and without overlaps."""
    return [(token.start, token.end) for token in outermost(reader(line, patterns).read(text))]


def outermost(scan: Scan) -> list[Token]:
    """The tokens that are not inside another, as a placeholder in a tag's attribute is."""
    found: list[Token] = []
    for token in scan.tokens:
        reached = found[-1].end if found else 0
        if token.end > max(reached, token.start):
            found.append(token if token.start >= reached else token._replace(start=reached))
    return found


@lru_cache(maxsize=4096)
def _reader(
    text: str, plural: str | None, engine: str | None, flags: tuple[str, ...], own: tuple[str, ...]
) -> Reader:
    whole = text if plural is None else f"{text}\n{plural}"
    if engine in _FOLLOW_THE_SOURCE or _OPENS_MARKUP.search(whole):
        dialects = choose_dialects(Source(whole, engine, flags), own)
    else:
        dialects = _of_prose(Source("", engine, flags), own)
    return Reader(
        dialects, _read(dialects, text), None if plural is None else _read(dialects, plural)
    )


def choose_dialects(source: Source, own: tuple[str, ...]) -> tuple[Dialect, ...]:
    grammar = next(filter(None, (choose(source) for choose in _GRAMMARS)), None)
    chosen = [grammar, yarn.dialect(source), patterns.dialect(own)]
    chosen += [choose(source) for choose in _BEFORE_BRACES]
    if grammar is None:
        chosen += [braces.dialect(source), braces.java_quoting(source)]
    chosen += [choose(source) for choose in _AFTER_BRACES]
    return tuple(filter(None, chosen))


_of_prose = lru_cache(256)(choose_dialects)


def _read(dialects: tuple[Dialect, ...], text: str) -> Scan:
    scan = Scan(text, text)
    for marks, read in dialects:
        if not marks or any(map(scan.rest.__contains__, marks)):
            known = len(scan.tokens)
            read(scan)
            if len(scan.tokens) > known:
                scan.rest = _masked(scan.rest, scan.tokens[known:])
    scan.tokens.sort(key=lambda token: (token.start, -token.end))
    return scan


def _masked(text: str, tokens: Iterable[Token]) -> str:
    characters = list(text)
    for token in tokens:
        characters[token.start : token.end] = MASK * (token.end - token.start)
    return "".join(characters)
