"""A project's read-through, and each of its parts, folded from their events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from cotton_contracts.events import Event
from cotton_contracts.events import reading as events
from cotton_contracts.events.reading import NamePart, StepEnded, StepEntered
from cotton_contracts.reading import Notes, Pair

UNUSABLE_REPLIES = 2
CRASHES = 3

StepKey = tuple[int, int]
"""The version of the event that asked for a part, and the part's number in it."""


@dataclass
class Reading:
    version: int = 0
    waiting: set[str] = field(default_factory=set)
    """The locales whose new lines wait."""
    unchecked: dict[str, datetime] = field(default_factory=dict)
    """The locales whose read-through is not over, and when it began."""
    look_first: bool = False
    to_read: dict[StepKey, tuple[str, ...]] = field(default_factory=dict)
    to_name: dict[str, dict[StepKey, NamePart]] = field(default_factory=dict)
    overtaken: set[str] = field(default_factory=set)
    """Locales that were being named when more lines came."""
    kinds: dict[str, str | None] = field(default_factory=dict)
    """Of every term that was ever found, so that one which a person removed stays away."""
    addressees: dict[str, str] = field(default_factory=dict)
    named: dict[str, set[str | Pair]] = field(default_factory=dict)
    """By locale: what has been asked, which is never asked again."""

    def apply(self, event: Event) -> None:
        self.version += 1
        match event:
            case events.ReadingOpened():
                self.waiting.add(event.locale)
                self.unchecked.setdefault(event.locale, event.time)
            case events.ReadingAsked():
                self.look_first = event.look_first
                for number, part in enumerate(event.parts):
                    self.to_read[self.version, number] = part
                    self.overtaken.update(self.to_name)
            case events.ScriptRead():
                for part in self.to_read.values():
                    for segment in part:
                        self.addressees.pop(segment, None)
                self.to_read = {}
                self.addressees |= event.addressees
                self.kinds |= {term.source: term.kind for term in event.terms}
            case events.NamesAsked():
                parts = enumerate(event.parts)
                self.to_name[event.locale] = {(self.version, n): part for n, part in parts}
            case events.NamesSettled():
                for asked in self.to_name.pop(event.locale).values():
                    self.named.setdefault(event.locale, set()).update(asked.terms, asked.pairs)
                self.overtaken.discard(event.locale)
                if not event.more:
                    self.waiting.discard(event.locale)
            case events.LinesChecked():
                del self.unchecked[event.locale]
            case events.ReadingSkipped():
                self.waiting, self.unchecked, self.overtaken = set(), {}, set()
                self.to_read, self.to_name = {}, {}


def reading_of(history: Iterable[Event]) -> Reading:
    reading = Reading()
    for event in history:
        reading.apply(event)
    return reading


def listed_in(history: Iterable[Event]) -> set[str]:
    """The segments that have been read, or are about to be."""
    reading, listed = Reading(), set[str]()
    for event in history:
        match event:
            case events.ReadingAsked():
                listed.update(*event.parts)
            case events.ScriptRead():
                listed.difference_update(event.put_off)
            case events.ReadingSkipped():
                listed.difference_update(*reading.to_read.values())
        reading.apply(event)
    return listed


class Step(NamedTuple):
    version: int
    notes: Notes | None
    faults: list[str]
    open_call: str | None
    """The last call, if it has not ended. Its worker may have died."""
    crashes: int

    @property
    def is_over(self) -> bool:
        given_up = len(self.faults) >= UNUSABLE_REPLIES or self.crashes >= CRASHES
        return self.notes is not None or given_up


def step_of(history: Sequence[Event]) -> Step:
    ends = {event.call: event for event in history if isinstance(event, StepEnded)}
    calls = [event.call for event in history if isinstance(event, StepEntered)]
    return Step(
        version=len(history),
        notes=next((end.notes for end in ends.values() if end.notes is not None), None),
        faults=[end.fault for end in ends.values() if end.fault],
        open_call=calls[-1] if calls and calls[-1] not in ends else None,
        crashes=sum(call not in ends for call in calls[:-1]),
    )
