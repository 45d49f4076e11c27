"""A job's events as a person reads them."""

from collections.abc import Iterator, Sequence
from typing import Any

from cotton_contracts.api.jobs import HistoryEntry
from cotton_contracts.events import Event
from cotton_contracts.events import jobs as events
from cotton_domain.job.state import fold


def entries(history: Sequence[Event]) -> Iterator[HistoryEntry]:
    job = fold(history[:1])
    for version, event in enumerate(history, 1):
        # A correction that changed nothing leaves no candidate to look at.
        is_idle = isinstance(event, events.Finalized) and job.run.mending and event.text == job.text
        if version > 1:
            job.apply(event)
        if not is_idle and (facts := _facts(event)):
            own = {name: getattr(event, name, None) for name in ("author", "text", "waiver")}
            yield HistoryEntry(version=version, time=event.time, **own, **facts)


def instructions(history: Sequence[Event]) -> Iterator[str | None]:
    """For each turn, what a person had asked for."""
    asked = None
    for event in history:
        if isinstance(event, events.RunOpened | events.SourceChanged):
            asked = getattr(event, "instruction", None)
        elif isinstance(event, events.TurnGenerated):
            yield asked


def _facts(event: Event) -> dict[str, Any] | None:
    match event:
        case events.JobCreated():
            return {"kind": "created", "source": event.line.source}
        case events.SourceChanged():
            return {"kind": "source_changed", "source": event.line.source}
        case events.RunOpened():
            return {"kind": "retried", "note": event.instruction}
        case events.Finalized():
            return {"kind": "candidate" if event.advisory else event.status, "note": event.detail}
        case events.JobHalted():
            return {"kind": "halted", "note": event.detail}
        case events.JobResumed():
            return {"kind": "resumed"}
        case events.TextEdited():
            return {"kind": "edited", "origin": event.origin, "note": event.detail}
        case events.TextRestored():
            return {"kind": event.status, "origin": "file", "note": event.detail}
        case events.Approved():
            return {"kind": "approved", "origin": event.origin}
        case events.Rejected():
            return {"kind": "rejected", "note": event.comment}
        case events.Commented():
            return {"kind": "commented", "note": event.comment}
        case events.Undone():
            return {"kind": "undone"}
    return None
