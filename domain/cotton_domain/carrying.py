"""Which new lines wait for an earlier one: to see its translation, or to share it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_contracts.events.jobs import JobCreated
from cotton_contracts.values import Text, Unit
from cotton_domain import telling
from cotton_domain.job import Job

WHOLE_SCENE = 6
"""A scene of up to so many batches goes one batch after another."""
LONGEST_STRAND = 5
_ROUNDS = 16
"""A batch's head start for each that follows it, in calls of every slot.

It is about twice what a batch takes from the queue to its verdict, so that the scenes' short ends
are ready together, and fill each other's calls.
"""


def strand(batches: int, concurrency: int, *, is_scene: bool) -> int:
    """How many batches follow one another. Enough strands run side by side to fill every slot."""
    if is_scene and batches <= WHOLE_SCENE:
        return WHOLE_SCENE
    return min(max(batches // concurrency, 1 + is_scene), LONGEST_STRAND)


class Carrier:
    """Is shown a file's new jobs in play order, locale by locale."""

    def __init__(
        self, batch_lines: int, concurrency: int, *, twins: bool, in_order: bool = False
    ) -> None:
        """Unless `in_order`, a long scene begins early enough to end with its neighbours."""
        self._size, self._concurrency = batch_lines, concurrency
        self._lead = 0 if in_order else _ROUNDS * (concurrency - 1) * batch_lines
        self._twins = twins
        self._firsts: dict[Hashable, dict[str, str]] = defaultdict(dict)
        """By locale and forms, the first segment in each situation."""
        self._situations: dict[str, str] = {}
        self._lines = Counter[str | None]()
        self._place: Hashable = None
        self._count = 0
        self._last: str | None = None
        self._follows: str | None = None
        self._head_start = 0

    def begin(self, units: Sequence[Unit]) -> None:
        """Lines with no scene and no speaker, such as a menu's, have no thread to carry."""
        self._lines = Counter(unit.scene for unit in units if unit.scene or unit.line.speaker)
        self._situations = {}

    def linked(self, events: list[Event]) -> list[Event]:
        made = events[0]
        # So that the lines of a batch are due together.
        self._head_start += bool(self._head_start) * len(events)
        if len(events) > 1 or not isinstance(made, JobCreated):
            return events
        if self._twins:
            situation = self._situations.get(made.segment) or _situation(made)
            self._situations[made.segment] = situation
            first = self._firsts[made.locale, made.forms].setdefault(situation, made.segment)
            if first != made.segment:
                return [made.model_copy(update={"twin": streams.job_id(first, made.locale)})]
        if (place := (made.file, made.locale, made.scene)) != self._place:
            self._place, self._count = place, 0
        batch, at = divmod(self._count, self._size)
        if not at:
            batches = -(-self._lines[made.scene] // self._size)
            length = strand(batches, self._concurrency, is_scene=bool(made.scene))
            self._follows = self._last if batch % length else None
            to_come = min(length - batch % length, batches - batch) - 1
            self._head_start = max(to_come, 0) * self._lead
        self._count, self._last = self._count + 1, made.job
        links = {"follows": self._follows, "head_start": self._head_start}
        return [made.model_copy(update=links)] if any(links.values()) else events


def awaited(job: Job) -> str | None:
    """Only a new line's first turn waits."""
    return job.twin or job.follows if job.run.number == 1 and not job.turns else None


def shared_text(job: Job, twin: Job) -> Text | None:
    usable = awaited(job) and twin.status in ("translated", "approved")
    alike = (
        len({(_situation(one), one.locale, one.forms, one.addressee) for one in (job, twin)}) == 1
    )
    return twin.text if usable and alike else None


def _situation(job: Job | JobCreated) -> str:
    """A digest of all that a model is told of the line itself."""
    line = job.line
    told = telling.context(line, job.key, job.scene), telling.note(line), line.max_length
    text = line.source, line.source_plural, line.engine, line.flags
    return streams.digest(repr((text, line.speaker, line.addressee, told)))
