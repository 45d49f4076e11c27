"""Whether a locale's first lines nearly all fail alike, so that to go on would waste money.

The sample is the first lines that the model wrote, whatever came of them. Counting verdicts alone
would not do, since a code gate fails a line long before the judge passes its neighbours.
"""

from collections import Counter
from dataclasses import dataclass, field

from cotton_contracts.events import Event
from cotton_contracts.events.jobs import Finalized, TurnGenerated, VerdictRecorded
from cotton_contracts.values import Verdict
from cotton_domain.job import Job

FEWEST, MOST = 10, 40
"""The size of the sample."""
NEARLY_ALL = 0.9
STUCK = 8
"""Lines that failed in the same way again after the critique, or that have no turn left."""
ONE_BATCH = 20
_LONGEST_EXAMPLE = 300
_WITH_NO_VERDICT = {
    "filtered": "were refused by the provider's content filter",
    "too_long": "were too long for the model",
    "cut_off": "were cut off by the output cap",
    "judge_unreadable": "got no readable verdict",
}


@dataclass(frozen=True)
class Finding:
    why: str
    proven: bool
    """False: a second turn may yet mend them."""
    work_left: int
    """With no more unfinished jobs than this, a stop would save nothing."""


@dataclass
class FirstLines:
    sample: dict[str, list[str] | None] = field(default_factory=dict)
    """By job, why its last turn failed. None: it has no verdict yet."""
    stuck: dict[str, list[str]] = field(default_factory=dict)
    """Jobs by cause."""
    examples: dict[str, str] = field(default_factory=dict)

    def observe(self, job: Job, event: Event) -> None:
        """`job` is as of the event, or later."""
        if job.run.mending:
            return  # a line that needs no correction comes back unchanged, and so fails
        if isinstance(event, TurnGenerated):
            self._note(job, self.sample.get(job.id))
        elif isinstance(event, VerdictRecorded):
            causes = _causes(event.verdict)
            if job.id in self.sample:
                self._note(job, list(causes))
                self.examples = causes | self.examples
            if event.turn > 1 and (before := job.turns[event.turn - 2].verdict):
                self._stick(job, [cause for cause in _causes(before) if cause in causes])
        elif isinstance(event, Finalized) and event.status == "needs_review":
            if cause := _WITH_NO_VERDICT.get(event.reason or ""):
                self._note(job, [cause])
                self.examples.setdefault(cause, event.detail or "")
            self._stick(job, [cause] if cause else self.sample.get(job.id) or [])

    @property
    def is_sound(self) -> bool:
        """So many have passed that there is nothing more to watch."""
        passed = sum(causes == [] for causes in self.sample.values())
        return MOST - passed < NEARLY_ALL * MOST

    def finding(self, locale: str) -> Finding | None:
        size = len(self.sample)
        counts = Counter(cause for causes in self.sample.values() for cause in causes or ())
        common = sorted(cause for cause, n in counts.items() if n >= NEARLY_ALL * size)
        if size < FEWEST or not common:
            return None
        cause = max(common, key=lambda cause: len(self.stuck.get(cause, ())))
        why = f"{counts[cause]} of the first {size} lines in {locale} {cause}"
        if example := self.examples.get(cause):
            why += f". For example: {example[:_LONGEST_EXAMPLE]}"
        return Finding(why, len(self.stuck.get(cause, ())) >= STUCK, min(size, ONE_BATCH))

    def _note(self, job: Job, causes: list[str] | None) -> None:
        if job.id in self.sample or len(self.sample) < MOST:
            self.sample[job.id] = causes

    def _stick(self, job: Job, causes: list[str]) -> None:
        for cause in causes:
            jobs = self.stuck.setdefault(cause, [])
            if len(jobs) < STUCK and job.id not in jobs:
                jobs.append(job.id)


def _causes(verdict: Verdict) -> dict[str, str]:
    """Each with an example."""
    if verdict.passed:
        return {}
    errors = [finding for finding in verdict.findings if finding.severity == "error"]
    causes = {f"failed the {error.gate} gate": error.message for error in errors}
    said = verdict.critique or ""
    causes |= {f"failed the judge's {g} gate": said for g, ok in verdict.gates.items() if not ok}
    unread = _WITH_NO_VERDICT["judge_unreadable"]
    return causes or {unread if verdict.score is None else "were marked down by the judge": said}
