"""What goes into the log and what comes out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic_core import PydanticSerializationError

from cotton_contracts import streams
from cotton_contracts.events import Event, encode
from cotton_contracts.values import Nanos
from cotton_domain.errors import InputError
from cotton_domain.job import Job

_NUL = re.compile(r"(?<!\\)(?:\\\\)*+\\u0000")


class Append(NamedTuple):
    stream: str
    after: int | None
    """The version that the stream must be at, 0 if new. None: any, for a single event."""
    events: Sequence[Event]
    is_guard: bool = False

    @classmethod
    def guard(cls, stream: str, version: int) -> "Append":
        """Adds nothing, and makes its commit a conflict if the stream has moved on."""
        return cls(stream, version, (), is_guard=True)

    @classmethod
    def to(cls, job: Job, events: Sequence[Event]) -> "Append":
        return cls(streams.job(job.id), job.version, events)


Commit = Sequence[Append]
"""Recorded whole or not at all."""

Why = Literal["conflict", "stale", "halted", "parked", "busy", "reserved", "short", "unpriced"]


@dataclass(frozen=True, slots=True)
class Receipt:
    """What became of a commit."""

    why: Why | None = None
    """None if it was recorded. `conflict`: a stream had moved on. The rest are the ledger's."""
    position: int = 0
    epoch: int | None = None
    cause: Literal["quota", "auth"] | None = None
    detail: str | None = None
    wait: float | None = None
    limit: Nanos | None = None


class Recorded(NamedTuple):
    position: int
    stream: str
    version: int
    event: Event


def rows(append: Append) -> Iterator[tuple[str, int | None, str, str]]:
    """Stream, version, topic and state of each event."""
    stream, version = append.stream, append.after
    if not stream.isprintable():
        raise InputError(f"{stream!r} has a character that cannot be stored")
    for event in append.events:
        try:
            state = encode(event).decode()
        except PydanticSerializationError:
            raise InputError("a text has a lone surrogate, which cannot be stored") from None
        if "\\u0000" in state and _NUL.search(state):
            raise InputError("a text has a NUL character, which cannot be stored")
        version = None if version is None else version + 1
        yield stream, version, event.topic, state


def serialise(commit: Commit) -> str:
    """As `append_commits` reads it. JSON has no raw tab or line break."""
    lines = [
        f"{stream}\t{version or ''}\t{topic}\t{state}"
        for append in commit
        if append.events
        for stream, version, topic, state in rows(append)
    ]
    guards = [f"{one.stream}\t{(one.after or 0) + 1}" for one in commit if one.is_guard and lines]
    return "\n".join(lines + guards)
