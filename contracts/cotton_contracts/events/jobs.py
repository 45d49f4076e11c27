"""Events of the stream `job/<id>`: one segment in one target locale."""

from datetime import datetime
from typing import Literal

from cotton_contracts.events.base import Event
from cotton_contracts.tasks import Example
from cotton_contracts.values import Line, Nanos, Role, Stage, Status, Text, Verdict

Reason = Literal[
    "turn_limit",
    "cost_ceiling",
    "judge_unreadable",
    "filtered",
    "too_long",
    "cut_off",
    "attempts",  # crashes or transport errors used them up
    "set_aside",  # Cotton itself fails on this line every time
    "quota",
    "auth",
    "source_changed",
    "gate",  # a translation from a file fails a code gate
    "edited",
    "rejected",
]
"""Why a job waits for a reviewer or an operator."""

Origin = Literal["person", "turn", "keep", "file", "memory"]
"""Where a text that is not the outcome of a run came from."""


class JobEvent(Event, abstract=True):
    job: str


class PersonEvent(JobEvent, abstract=True):
    request: str | None = None
    """A digest of the request's idempotency key, if it had one."""


class JobCreated(JobEvent):
    """Holds all that a worker needs of the line, so that a job is one stream."""

    workspace: str
    project: str
    segment: str
    file: str
    key: str
    source_locale: str
    locale: str
    line: Line
    forms: tuple[str, ...] = ()
    scene: str | None = None
    order: int = 0
    role: Role = "target"
    pivot_job: str | None = None
    before_edit: Example | None = None
    similar: tuple[Example, ...] = ()
    follows: str | None = None
    """The job before its batch in the scene, whose translation it waits to see."""
    head_start: int = 0
    """It is dispatched as if it had come so many events earlier, since others wait for it."""
    twin: str | None = None
    """An earlier job with the same source in the same context, whose translation it shares."""


class AddresseeFound(JobEvent):
    """Whom the read-through takes the line to be said to, where its file does not tell."""

    addressee: str


class JobMoved(JobEvent):
    """The line has another key or place. Its translation stands."""

    key: str
    scene: str | None = None
    order: int = 0
    line: Line | None = None
    """Given where its note, flags or length limit changed."""


class JobRoleChanged(JobEvent):
    role: Role


class SourceChanged(JobEvent):
    """A patch changed the line, which opens a new run."""

    line: Line
    forms: tuple[str, ...] = ()
    pivot_job: str | None = None
    before_edit: Example | None = None
    similar: tuple[Example, ...] = ()


class RunOpened(PersonEvent):
    """A person asked for a new run, with fresh turns and attempts."""

    author: str
    instruction: str | None = None
    urgent: bool = False
    mending: bool = False
    """The read-through asks for one turn. Unless that passes, the job stays as it is."""


class JobEntered(JobEvent):
    """A worker holds the job for one call."""

    stage: Stage
    call: str
    worker: str
    attempt: int


class JobReleased(JobEvent):
    """The job is free again, with no result. The fields say how to try next."""

    cause: str
    detail: str | None = None
    cost: Nanos = 0
    used_attempt: bool = False
    not_before: datetime | None = None
    batch_limit: int | None = None
    roomy: bool = False
    """With a higher output cap."""
    bare: bool = False
    """With no neighbouring or similar lines."""


class TurnGenerated(JobEvent):
    turn: int
    """From 1, across all of the job's runs."""
    text: Text | None = None
    """None: the reply left the line out, or left it empty."""
    call: str
    """Empty for a text from the memory, whose model is `memory`."""
    model: str
    glossary_version: int
    """The project's own, as is the context."""
    context_version: int
    shared_glossary_version: int = 0
    pivot: Text | None = None
    """The English text that it was made from."""
    cost: Nanos = 0
    batch_limit: int | None = None
    """For the next turn."""


class VerdictRecorded(JobEvent):
    turn: int
    verdict: Verdict
    glossary_version: int
    context_version: int
    shared_glossary_version: int = 0
    call: str | None = None
    """None: a code gate decided."""
    model: str | None = None
    cost: Nanos = 0


class Finalized(JobEvent):
    """A run ended."""

    status: Status
    text: Text | None = None
    score: float | None = None
    turn: int | None = None
    """The turn that the text is from."""
    turns: int
    """How many turns the run took."""
    reason: Reason | None = None
    detail: str | None = None
    advisory: bool = False
    """The job has a person's text, which stays, as does its status. This is only a candidate."""


class TranslationCompleted(JobEvent):
    workspace: str
    project: str
    file: str
    key: str
    locale: str
    text: Text
    score: float
    words: int | None = None
    """In its source. None in a log from before they were counted."""


class JobHalted(JobEvent):
    """The run waits for an operator, at the stage that it had reached."""

    reason: Reason
    detail: str | None = None
    credential: str | None = None
    """With `epoch`, the halt that stopped it. None where no credential is halted."""
    epoch: int | None = None


class JobHeld(JobEvent):
    """The run waits where it is until its file is asked for again, or with `held` false goes on."""

    held: bool
    author: str


class JobResumed(JobEvent):
    author: str


class TextEdited(PersonEvent):
    """A person's text, not approved yet."""

    text: Text
    author: str
    origin: Origin = "person"
    reason: Reason = "edited"
    detail: str | None = None
    waiver: str | None = None
    """Why the gates' warnings do not apply."""


class TextRestored(JobEvent):
    """A file's text stands again as the lock file or the job's history tells. No call made it."""

    text: Text | None = None
    absent: str | None = None
    """The fingerprint of a text that waits for review, and that no file holds."""
    status: Status
    reason: Reason | None = None
    detail: str | None = None
    author: str | None = None
    """Who imported it, if a person wrote it."""


class Approved(PersonEvent):
    text: Text
    author: str
    origin: Origin = "person"
    waiver: str | None = None


class Rejected(PersonEvent):
    author: str
    comment: str | None = None


class Commented(PersonEvent):
    author: str
    comment: str
    text: Text | None = None
    """A text that is kept in the history and not used, such as the one that lost a conflict."""


class Undone(PersonEvent):
    """The job's last decision is taken back: its text and status are as they were before it."""

    author: str
    version: int
    """Of the edit, approval, rejection or retry."""
