"""Which waiting jobs go first, and which can share a call."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cotton_contracts.messages import FRESH, STARTED, URGENT, WorkMessage
from cotton_contracts.streams import digest
from cotton_domain.briefing import Versions
from cotton_domain.job import Job

SMALLEST_WINDOW = 32
PATIENCE_SECONDS = 10
_UNFILLED_KEPT = 8


class Waiting(NamedTuple):
    job: str
    version: int
    rank: int
    batch: str
    scene: str
    batch_limit: int | None
    due: int = 0
    """Its place in the queue, within its rank."""
    has_head_start: bool = False
    is_recent: bool = False
    """Its last step is less than `PATIENCE_SECONDS` ago."""

    @classmethod
    def of(cls, job: Job) -> "Waiting":
        batch = f"{job.run.stage}/{batch_key(job)}"
        return cls(job.id, job.version, rank(job), batch, scene_key(job), job.run.batch_limit)


def rank(job: Job) -> int:
    if job.run.urgent:
        return URGENT
    return STARTED if len(job.turns) > job.run.first_turn else FRESH


def batch_key(job: Job) -> str:
    """Equal for jobs of a project and stage that can share a call."""
    run = job.run
    made = job.turns[-1].made if run.stage == "judge" else None
    versions = made and Versions.of(made)
    manner = (run.batch_limit, run.roomy, run.bare, bool(run.failures), job.role)
    return _key(job.source_locale, job.locale, versions, manner)


def scene_key(job: Job) -> str:
    """Equal for the jobs of one scene in one locale, within a project."""
    return _key(job.file, job.scene, job.locale)


@lru_cache(1024)
def _key(*facts: Hashable) -> str:
    return digest(repr(facts))


def window(concurrency: int) -> int:
    """How many messages wait in the broker: enough that no slot idles between two rounds."""
    return max(2 * concurrency, SMALLEST_WINDOW)


def batches(waiting: Iterable[Waiting], batch_lines: int, *, more: bool) -> Iterator[WorkMessage]:
    """In the order given, with scenes packed so that calls are full.

    A scene that fits a call is never split. With `more` behind them, the last scenes may be only
    beginnings, so they wait for the rest of their lines.
    """
    parts: dict[tuple[int, str, str], list[Waiting]] = {}
    for one in waiting:
        parts.setdefault((one.rank, one.batch, one.scene), []).append(one)
    if more:
        # A batch with a head start can fall due amid another scene, which has gaps for kept lines.
        reach = batch_lines if one.has_head_start else 1
        end = one.rank, one.due - reach
        whole = {
            key: lines
            for key, lines in parts.items()
            if len(lines) >= batch_lines or (lines[-1].rank, lines[-1].due) <= end
        }
        parts = whole or parts
    made: list[list[Waiting]] = []
    unfilled: dict[tuple[int, str], list[list[Waiting]]] = {}
    for lines in parts.values():
        size = min(batch_lines, lines[0].batch_limit or batch_lines)
        calls = unfilled.setdefault((lines[0].rank, lines[0].batch), [])
        # A scene that is split anyway may begin in another's call, unless only a scrap fits there.
        needed = len(lines) if len(lines) <= size else size / 4
        start = 0
        if call := next((call for call in calls if size - len(call) >= needed), None):
            start = size - len(call)
            call += lines[:start]
        new = [lines[at : at + size] for at in range(start, len(lines), size)]
        made += new
        calls[:] = [call for call in (*calls, *new) if len(call) < size][-_UNFILLED_KEPT:]
    made.sort(key=lambda call: _waits_for_company(call, batch_lines))
    return (
        WorkMessage(jobs={one.job: one.version for one in call}, rank=call[0].rank) for call in made
    )


def _waits_for_company(call: list[Waiting], batch_lines: int) -> bool:
    """Retries come a line or two at a time, and each call pays for the instructions again."""
    size = min(batch_lines, call[0].batch_limit or batch_lines)
    return call[0].rank == STARTED and 2 * len(call) < size and all(one.is_recent for one in call)
