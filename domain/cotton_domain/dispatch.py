"""Which waiting jobs go first, and which can share a call."""

from collections import defaultdict
from collections.abc import Collection, Container, Hashable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cotton_contracts.messages import FRESH, STARTED, URGENT, WorkerProfile, WorkMessage
from cotton_contracts.streams import digest
from cotton_domain.briefing import Versions
from cotton_domain.job import Job

SMALLEST_WINDOW = 32
PATIENCE_SECONDS = 10
_LAST_ROUNDS = 8
_NOW, _LATER, _LAST = range(3)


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


Lines = list[Waiting]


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


def room(concurrency: int, waiting: int) -> int:
    """For more messages. They go half a round at a time, which packs better and costs less."""
    free = window(concurrency) - waiting
    return free if 2 * free >= concurrency else 0


class Standing(NamedTuple):
    """What decides the order of a project's calls."""

    working: int
    has_budget: bool
    """It should run out in play order, and with every turn judged."""
    is_doubted: bool
    """Its first lines fail alike, and their retries decide whether it goes on."""

    @property
    def patient_ranks(self) -> tuple[int, ...]:
        return () if self.is_doubted else (STARTED,) if self.has_budget else (STARTED, FRESH)

    def ranked(self, message: WorkMessage, worker: WorkerProfile) -> WorkMessage:
        """Near the end a judge's calls pass no new lines: only they can fill the last round."""
        near_end = self.working <= _LAST_ROUNDS * (worker.concurrency - 1) * worker.batch_lines
        may_wait = (worker.stage, message.rank) == ("judge", STARTED) and near_end
        if may_wait and not (self.has_budget or self.is_doubted):
            return message.model_copy(update={"rank": FRESH})
        return message


def batches(
    waiting: Iterable[Waiting], batch_lines: int, *, more: bool, patient: Container[int] = ()
) -> Iterator[WorkMessage]:
    """In the order given, with scenes packed so that calls are full.

    A scene that fits a call is never split. With `more` behind them, the last scenes may be only
    beginnings, so they wait for the rest of their lines. A call of a `patient` rank that has room
    left comes last, so that later lines can join it.
    """
    lines = list(waiting)
    scenes: dict[tuple[int, str, str], Lines] = {}
    for one in lines:
        scenes.setdefault((one.rank, one.batch, one.scene), []).append(one)
    alike: dict[tuple[int, str], list[Lines]] = {}
    for scene in _whole(scenes.values(), lines[-1], batch_lines) if more else scenes.values():
        alike.setdefault((scene[0].rank, scene[0].batch), []).append(scene)
    place = {one.job: at for at, one in enumerate(lines)}
    calls = []
    for group in alike.values():
        size = min(batch_lines, group[0][0].batch_limit or batch_lines)
        for call in _packed(group, size):
            call.sort(key=lambda one: place[one.job])
            delay = _delay(call, size) if call[0].rank in patient else _NOW
            calls.append((delay, place[call[0].job], call))
    return (
        WorkMessage(jobs={one.job: one.version for one in call}, rank=call[0].rank)
        for *_, call in sorted(calls)
    )


def _whole(scenes: Collection[Lines], last: Waiting, batch_lines: int) -> Collection[Lines]:
    # A batch with a head start can fall due amid another scene, which has gaps for kept lines.
    end = last.rank, last.due - (batch_lines if last.has_head_start else 1)
    whole = [s for s in scenes if len(s) >= batch_lines or (s[-1].rank, s[-1].due) <= end]
    return whole or scenes


def _packed(scenes: Iterable[Lines], size: int) -> list[Lines]:
    """The longest first, each into the fullest call that has room for it."""
    by_room: dict[int, list[Lines]] = defaultdict(list)
    for lines in sorted(scenes, key=lambda lines: -min(len(lines), size)):
        # A scene that is split anyway may begin in another's call, unless only a scrap fits there.
        needed = len(lines) if len(lines) <= size else -(-size // 4)
        gap = next((gap for gap in range(needed, size) if by_room[gap]), 0)
        calls = [lines[at : at + size] for at in range(gap, len(lines), size)]
        if gap:
            calls.append(by_room[gap].pop(0) + lines[:gap])
        for call in calls:
            by_room[size - len(call)].append(call)
    return [call for calls in by_room.values() for call in calls]


def _delay(call: Lines, size: int) -> int:
    """Each call pays for the instructions again. Retries come a line or two at a time."""
    if call[0].rank == FRESH:
        return _NOW if len(call) == size else _LATER
    is_few_and_recent = 2 * len(call) < size and all(one.is_recent for one in call)
    return _LAST if is_few_and_recent else _NOW
