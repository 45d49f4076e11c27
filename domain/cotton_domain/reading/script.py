"""A script as the read-through sees it: its parts, and where each term stands."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cotton_contracts.reading import INTERFACE, NARRATOR, PLAYER, Pair, ReadLine, ReadTask
from cotton_contracts.values import Unit
from cotton_domain.glossary.index import Index
from cotton_domain.glossary.inflection import Likeness, inflection
from cotton_domain.glossary.words import prose, split
from cotton_domain.locales import language

BATCHES_IN_A_PART = 15
BYTES_FOR_A_LINE = 100
LONGEST_LINE = 4000
_STRETCH = 1.1


class Row(NamedTuple):
    segment: str
    source: str
    speaker: str | None = None
    addressee: str | None = None
    scene: str | None = None
    file: str = ""

    @classmethod
    def of(cls, segment: str, unit: Unit, file: str) -> "Row":
        line = unit.line
        return cls(segment, line.source, line.speaker, line.addressee, unit.scene, file)


def picked(rows: Iterable[Row], segments: Container[str]) -> tuple[dict[str, Row], list[str]]:
    """The rows of these segments, and who speaks or is spoken to in the others."""
    found, people = {}, dict[str | None, None]()
    for row in rows:
        if row.segment in segments:
            found[row.segment] = row
        else:
            people[row.addressee] = people[row.speaker] = None
    return found, list(filter(None, people))


def parts(rows: Collection[Row], batch_lines: int, concurrency: int) -> Iterator[list[Row]]:
    """In play order. They grow with the batch, which is set for the model's room.

    Within that room they take a few more lines, if that saves a round of calls.
    """
    most = BATCHES_IN_A_PART * batch_lines
    room = most * BYTES_FOR_A_LINE
    if calls := len(rows) // (most * concurrency) * concurrency:
        stretched = -(-len(rows) // calls)
        most = stretched if stretched <= most * _STRETCH else most
    part: list[Row] = []
    size = 0
    for row in rows:
        own = len(row.source[:LONGEST_LINE].encode(errors="replace"))
        if part and (len(part) == most or size + own > room):
            yield part
            part, size = [], 0
        part.append(row)
        size += own
    if part:
        yield part


def read_task(rows: Sequence[Row | None], locale: str, *, describe: bool) -> ReadTask:
    """A line's id is its place in the part. A text that nobody speaks is sent once."""
    lines, unspoken, scene = [], set(), None
    for at, row in enumerate(rows):
        if row is None or (not row.speaker and row.source in unspoken):
            continue
        unspoken.add(row.source)
        opens = row.speaker and row.scene != scene
        scene = row.scene if opens else scene
        lines.append(
            ReadLine(
                id=str(at),
                source=row.source[:LONGEST_LINE],
                speaker=row.speaker,
                addressee=row.addressee,
                scene=scene if opens else None,
            )
        )
    return ReadTask(task="read", source_locale=locale, describe=describe, lines=tuple(lines))


class Mentions:
    """For each spelling, the lines that have it and how they write it. One pass finds them all."""

    def __init__(self, rows: Iterable[Row], spellings: Iterable[str], locale: str) -> None:
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.written: dict[str, Counter[str]] = defaultdict(Counter)
        self.as_name: set[str] = set()
        """Those with a capital that no sentence's start explains."""
        self._language = language(locale)
        self._index = Index(((each, each) for each in set(spellings)), inflection(self._language))
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> Row:
        """Returns the row, so that the same pass can serve another purpose."""
        if self._index:
            text, seen = prose(row.source), set()
            for hit in self._index.hits(text, split(text)):
                if hit.likeness < Likeness.FORM and self._language == "en":
                    continue
                if hit.likeness == Likeness.SAME:
                    self.written[hit.item][text[hit.start : hit.end]] += 1
                before = text[max(0, hit.start - 4) : hit.start].rstrip()[-1:]
                if text[hit.start].isupper() and (before.isalpha() or before == ","):
                    self.as_name.add(hit.item)
                if hit.item not in seen:
                    seen.add(hit.item)
                    self.rows[hit.item].append(row)
        return row


def conversations(rows: Iterable[Row], addressees: Mapping[str, str]) -> dict[Pair, list[Row]]:
    """Each pair's lines. Those with no speaker stand for the narrator and for the interface."""
    found: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        addressee = row.addressee or addressees.get(row.segment)
        if not row.speaker:
            for voice in (NARRATOR, INTERFACE):
                found[voice, PLAYER] += [row] if addressee else []
        elif addressee:
            found[row.speaker, addressee].append(row)
    return {Pair(speaker=one, addressee=other): said for (one, other), said in found.items()}
