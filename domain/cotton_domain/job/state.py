"""A job, folded from its events."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from cotton_contracts.api.jobs import Rejection
from cotton_contracts.events import Event
from cotton_contracts.events import jobs as events
from cotton_contracts.events.jobs import Origin, Reason
from cotton_contracts.tasks import Example
from cotton_contracts.values import Line, Nanos, Role, Stage, Status, Text, Verdict

MEMORY = "memory"
"""The author of a text that is reused, and the model of a turn that is."""


class Disowned(NamedTuple):
    """A text from the memory that was rejected or replaced, at a version of its job."""

    version: int
    line: Line
    text: Text


@dataclass(slots=True)
class Turn:
    made: events.TurnGenerated
    verdict: Verdict | None = None
    cost: Nanos = 0
    """Of making and judging it."""

    @property
    def is_recalled(self) -> bool:
        return self.made.model == MEMORY and not self.made.call


@dataclass(frozen=True, slots=True)
class Lease:
    call: str
    stage: Stage
    run: int


@dataclass(slots=True)
class Run:
    """One go at the job, from its first turn to its end."""

    number: int
    first_turn: int
    """How many turns the job had before."""
    stage: Stage | None = "translate"
    """What comes next. None once the run has ended."""
    instruction: str | None = None
    urgent: bool = False
    mending: bool = False
    halted: events.JobHalted | None = None
    held: bool = False
    attempts_used: int = 0
    cost: Nanos = 0
    not_before: datetime | None = None
    batch_limit: int | None = None
    roomy: bool = False
    bare: bool = False
    asked_again: bool = False
    failures: int = 0
    """Transport errors in a row."""
    failing_since: datetime | None = None
    deaths: int = 0
    """Of its workers, since it last had an answer."""
    deaths_counted: int = 0
    """Those of them that used an attempt. An answer clears the line, and gives these back."""
    last_fault: str | None = None


class Step(NamedTuple):
    """A person's decision, with what undoing it brings back."""

    version: int
    author: str
    standing: dict[str, Any]
    run: Run


_DECISIONS = {events.TextEdited, events.Approved, events.Rejected, events.RunOpened}
_STANDING = (
    *("text", "status", "reason", "detail", "score", "author", "origin", "approver", "guarded"),
    "rejections",
)


@dataclass(slots=True)
class Job:
    id: str
    workspace: str
    project: str
    segment: str
    file: str
    key: str
    source_locale: str
    locale: str
    line: Line
    forms: tuple[str, ...]
    scene: str | None
    order: int
    role: Role
    pivot_job: str | None
    before_edit: Example | None
    similar: tuple[Example, ...]
    updated_at: datetime
    follows: str | None = None
    head_start: int = 0
    twin: str | None = None
    found_addressee: str | None = None
    version: int = 1
    status: Status = "draft"
    reason: Reason | None = None
    detail: str | None = None
    text: Text | None = None
    revision: int = 0
    """Counts changes of text and source, and decisions. An action names the one that it saw."""
    worded: int = 0
    """The revision at which the text or the source last changed."""
    score: float | None = None
    author: str | None = None
    """Who wrote the text. None for a model."""
    origin: Origin | None = None
    approver: str | None = None
    guarded: bool = False
    """A person wrote or approved the text, so that no run replaces it."""
    cost: Nanos = 0
    turns: list[Turn] = field(default_factory=list)
    run: Run = field(default_factory=lambda: Run(1, 0))
    lease: Lease | None = None
    recalled: Text | None = None
    """What the memory gave for the present source."""
    disowned: tuple[Disowned, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    """Oldest first. They outlast a change of the source."""
    rejected_elsewhere: str | None = None
    """The fingerprint of a rejected text that only a lock file told of."""
    steps: tuple[Step, ...] = ()
    """The decisions on the present source that stand, oldest first."""

    def rejection_of(self, text: Text | None) -> Rejection | None:
        return next((r for r in self.rejections if text and _plain(r.text) == _plain(text)), None)

    @property
    def gives_way(self) -> bool:
        """Its text is only the memory's, and in doubt or asked for again, so a pass replaces it."""
        if (self.origin, self.author) != ("memory", MEMORY):
            return False
        return self.status != "approved" or (self.approver == MEMORY and self.run.urgent)

    @property
    def addressee(self) -> str | None:
        return self.line.addressee or self.found_addressee

    @property
    def keeps_status(self) -> bool:
        """Whatever becomes of the present run, short of a pass."""
        return self.guarded or self.run.mending

    @property
    def run_turns(self) -> list[Turn]:
        return self.turns[self.run.first_turn :]

    @property
    def working(self) -> bool:
        """Whether the machine still has something to do for it."""
        run = self.run
        return bool(run.stage) and not (run.halted or run.held) and self.role != "retired"

    def apply(self, event: Event) -> None:
        self.version += 1
        self.updated_at = event.time
        if (kind := type(event)) in _DECISIONS:
            _keep_step(self, event)
        if evolve := _EVOLVE.get(kind):
            evolve(self, event)


def fold(history: Iterable[Event]) -> Job:
    first, *rest = history
    assert isinstance(first, events.JobCreated)
    facts = dict(first.__dict__)
    job = Job(id=facts.pop("job"), updated_at=facts.pop("time"), **facts)
    for event in rest:
        job.apply(event)
    return job


def _plain(text: Text) -> object:
    if isinstance(text, str):
        return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()
    return {form: _plain(each) for form, each in text.items()}


def _keep_step(job: Job, decision: Any) -> None:
    """A line that came with its text has nothing to go back to."""
    if job.text is not None or getattr(decision, "origin", None) not in ("file", "memory"):
        standing = {name: getattr(job, name) for name in _STANDING}
        job.steps += (Step(job.version, decision.author, standing, replace(job.run)),)


def _reword(job: Job) -> None:
    job.revision += 1
    job.worded = job.revision


def _set_status(
    job: Job, status: Status, reason: Reason | None = None, detail: str | None = None
) -> None:
    job.status, job.reason, job.detail = status, reason, detail
    job.approver = None


def _set_text(job: Job, text: Text | None, author: str | None, origin: Origin | None) -> None:
    if text != job.text:
        job.text, job.author, job.origin, job.score = text, author, origin, None
        _reword(job)


def _disown(job: Job, new: Text | None = None) -> None:
    if job.text is not None and job.text == job.recalled != new:
        job.disowned += (Disowned(job.version, job.line, job.text),)
        job.recalled = None


def _pay(job: Job, cost: Nanos) -> None:
    job.cost += cost
    job.run.cost += cost
    job.lease = None


def _end_run(job: Job) -> None:
    job.run.stage = job.run.halted = None


def _advance(job: Job, stage: Stage) -> None:
    run = job.run
    run.stage = run.stage and stage
    run.failures, run.failing_since, run.not_before = 0, None, None
    run.roomy = run.asked_again = False
    _clear_of_deaths(run)


def _clear_of_deaths(run: Run) -> None:
    run.attempts_used -= run.deaths_counted
    run.deaths = run.deaths_counted = 0


def _moved(job: Job, event: events.JobMoved) -> None:
    job.key, job.scene, job.order = event.key, event.scene, event.order
    job.line = event.line or job.line


def _addressee_found(job: Job, event: events.AddresseeFound) -> None:
    job.found_addressee = event.addressee


def _role_changed(job: Job, event: events.JobRoleChanged) -> None:
    job.role = event.role


def _source_changed(job: Job, event: events.SourceChanged) -> None:
    job.line, job.forms, job.pivot_job = event.line, event.forms, event.pivot_job
    job.recalled = job.found_addressee = None
    job.before_edit, job.similar = event.before_edit, event.similar
    job.run = Run(job.run.number + 1, len(job.turns))
    _reword(job)
    job.score, job.steps = None, ()
    if job.guarded:
        _set_status(job, "needs_review", "source_changed", "The source changed after this text.")
    else:
        _set_text(job, None, None, None)
        _set_status(job, "draft")


def _run_opened(job: Job, event: events.RunOpened) -> None:
    job.run = Run(
        job.run.number + 1, len(job.turns), instruction=event.instruction, urgent=event.urgent
    )
    job.run.mending = event.mending
    if not job.keeps_status:
        _set_status(job, "draft")


def _entered(job: Job, event: events.JobEntered) -> None:
    job.lease = Lease(event.call, event.stage, job.run.number)


def _released(job: Job, event: events.JobReleased) -> None:
    run = job.run
    if job.lease and job.lease.run != run.number:
        job.cost += event.cost
        job.lease = None
        return
    _pay(job, event.cost)
    run.attempts_used += event.used_attempt
    run.not_before = event.not_before
    run.batch_limit = event.batch_limit or run.batch_limit
    run.roomy |= event.roomy
    run.bare |= event.bare
    run.asked_again |= event.cause == "judge_unreadable"
    run.last_fault = event.detail or run.last_fault
    if event.cause == "transport":
        run.failures += 1
        run.failing_since = run.failing_since or event.time
    elif event.cause == "crash":
        run.deaths += 1
        run.deaths_counted += event.used_attempt
    elif event.cause in ("judge_unreadable", "judge_mixed_up"):
        _clear_of_deaths(run)


def _turn_generated(job: Job, event: events.TurnGenerated) -> None:
    job.turns.append(turn := Turn(event, cost=event.cost))
    if turn.is_recalled:
        job.recalled = event.text
    _pay(job, event.cost)
    _advance(job, "judge")
    job.run.batch_limit = None


def _verdict_recorded(job: Job, event: events.VerdictRecorded) -> None:
    turn = job.turns[event.turn - 1]
    turn.verdict = event.verdict
    turn.cost += event.cost
    _pay(job, event.cost)
    _advance(job, "translate")
    job.run.batch_limit = turn.made.batch_limit


def _finalized(job: Job, event: events.Finalized) -> None:
    _end_run(job)
    if not event.advisory:
        if event.status == "translated" and job.run.urgent:
            _disown(job, event.text)
        _set_text(job, event.text, None, None)
        _set_status(job, event.status, event.reason, event.detail)
        job.score = event.score
        if job.guarded:
            job.guarded, job.author, job.origin = False, None, None


def _halted(job: Job, event: events.JobHalted) -> None:
    job.run.halted = event
    if not job.keeps_status:
        _set_status(job, "needs_credential", event.reason, event.detail)


def _held(job: Job, event: events.JobHeld) -> None:
    job.run.held = event.held


def _resumed(job: Job, event: events.JobResumed) -> None:
    run = job.run
    run.halted, run.attempts_used, run.deaths_counted = None, 0, 0
    run.failures, run.failing_since, run.not_before = 0, None, None
    if not job.keeps_status:
        _set_status(job, "draft")


def _edited(job: Job, event: events.TextEdited) -> None:
    _disown(job, event.text)
    _set_text(job, event.text, event.author, event.origin)
    _set_status(job, "needs_review", event.reason, event.detail)
    _end_run(job)
    job.author, job.guarded = event.author, True


def _restored(job: Job, event: events.TextRestored) -> None:
    _set_text(job, event.text, event.author, "file")
    _set_status(job, event.status, event.reason, event.detail)
    _end_run(job)
    is_persons = event.author is not None or event.reason == "source_changed"
    job.author, job.guarded = event.author, is_persons and event.text is not None
    job.steps = ()
    if event.reason == "rejected":
        _reject(job, None, None)
        job.rejected_elsewhere = event.absent or job.rejected_elsewhere


def _approved(job: Job, event: events.Approved) -> None:
    _disown(job, event.text)
    job.revision += event.text == job.text
    _lift_rejection(job, event.text)
    _set_text(job, event.text, event.author, event.origin)
    _set_status(job, "approved")
    _end_run(job)
    job.approver, job.guarded = event.author, True
    if (event.origin, event.author) == ("memory", MEMORY):
        job.recalled = event.text


def _rejected(job: Job, event: events.Rejected) -> None:
    _disown(job)
    _set_status(job, "needs_review", "rejected", event.comment)
    _end_run(job)
    job.guarded = job.author is not None
    job.revision += 1
    _reject(job, event.author, event.comment)


def _reject(job: Job, author: str | None, comment: str | None) -> None:
    if job.text is not None:
        earlier = job.rejection_of(job.text)
        comment = comment or (earlier.comment if earlier else None)
        _lift_rejection(job, job.text)
        job.rejections += (Rejection(text=job.text, author=author, comment=comment),)


def _lift_rejection(job: Job, text: Text) -> None:
    if lifted := job.rejection_of(text):
        job.rejections = tuple(each for each in job.rejections if each != lifted)


def _undone(job: Job, event: events.Undone) -> None:
    """A run that the decision cut short starts again. Turns made since stay as candidates."""
    step, job.steps = job.steps[-1], job.steps[:-1]
    for name, value in step.standing.items():
        setattr(job, name, value)
    _reword(job)
    _end_run(job)
    if (was := step.run).stage:
        job.run = Run(job.run.number + 1, len(job.turns), instruction=was.instruction)
        job.run.urgent, job.run.halted, job.run.held = was.urgent, was.halted, was.held


_EVOLVE: dict[type[Event], Callable[[Job, Any], None]] = {
    events.JobMoved: _moved,
    events.AddresseeFound: _addressee_found,
    events.JobRoleChanged: _role_changed,
    events.SourceChanged: _source_changed,
    events.RunOpened: _run_opened,
    events.JobEntered: _entered,
    events.JobReleased: _released,
    events.TurnGenerated: _turn_generated,
    events.VerdictRecorded: _verdict_recorded,
    events.Finalized: _finalized,
    events.JobHalted: _halted,
    events.JobHeld: _held,
    events.JobResumed: _resumed,
    events.TextEdited: _edited,
    events.TextRestored: _restored,
    events.Approved: _approved,
    events.Rejected: _rejected,
    events.Undone: _undone,
}
