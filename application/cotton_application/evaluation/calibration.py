"""`cotton calibrate`: the judge's scores set against what reviewers then did."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from cotton_adapters.store import Store
from cotton_contracts.events.jobs import JobCreated
from cotton_contracts.events.projects import ProjectCreated
from cotton_domain.errors import NotFoundError
from cotton_domain.metrics import Threshold, calibration
from cotton_domain.metrics.calibration import THRESHOLDS
from cotton_domain.metrics.decisions import DECIDING, Reviewed, reviewed
from cotton_domain.rules import Rules
from cotton_formats.document import same_locale

ENOUGH = 30
"""Of changed texts, and of unchanged ones. Below it, one line moves a rate by over three points."""
_JOBS_AT_ONCE = 500
_NO_SAMPLE = (
    "Reviewed lines are not a random sample: people open the lines that failed, and approve others "
    "in bulk. The rates hold for these lines. To know the rest, review some passed lines at random."
)


def reviews_in(
    store: Store, workspace: str, project: str | None, locale: str | None
) -> Iterator[Reviewed]:
    """With no project named: all of the workspace's that a real model translated."""
    projects = _projects(store, workspace, project)
    decided = store.replay(topics=[kind.topic for kind in DECIDING])
    streams = list(dict.fromkeys(record.stream for record in decided))
    for start in range(0, len(streams), _JOBS_AT_ONCE):
        asked = dict.fromkeys(streams[start : start + _JOBS_AT_ONCE], 0)
        for history in store.read_after(asked).values():
            job = history[0]
            assert isinstance(job, JobCreated)
            if job.project in projects and (locale is None or same_locale(job.locale, locale)):
                yield from reviewed(history)


def _projects(store: Store, workspace: str, name: str | None) -> set[str]:
    events = store.events(topics=[ProjectCreated.topic])
    known = {e.name: e for e in events if isinstance(e, ProjectCreated) if e.workspace == workspace}
    if name is None:
        return {made.project for made in known.values() if made.kind == "real"}
    if name not in known:
        others = f": give --project {', '.join(known)}" if known else ""
        raise NotFoundError(f"there is no project {name!r}{others}")
    return {known[name].project}


@dataclass(frozen=True)
class Calibration:
    decisions: int
    changed: int
    unreadable: int
    judges: Counter[str]
    threshold: float
    thresholds: list[Threshold]

    @classmethod
    def of(cls, reviews: Iterator[Reviewed], rules: Rules) -> "Calibration":
        scored = [(review.judge, review.under(rules)) for review in reviews]
        decisions = [decision for _, decision in scored if decision]
        return cls(
            decisions=len(decisions),
            changed=sum(decision.changed for decision in decisions),
            unreadable=len(scored) - len(decisions),
            judges=Counter(judge for judge, decision in scored if judge and decision),
            threshold=rules.threshold,
            thresholds=calibration(decisions, (*THRESHOLDS, rules.threshold)) if decisions else [],
        )

    @property
    def enough(self) -> bool:
        return min(self.changed, self.decisions - self.changed) >= ENOUGH

    def notes(self) -> Iterator[str]:
        if not self.decisions:
            yield "No reviewer has approved, edited or rejected a text that the judge scored."
            return
        if not self.enough:
            yield (
                "Too few decisions to choose a threshold by: that takes at least "
                f"{ENOUGH} changed texts and {ENOUGH} unchanged ones."
            )
        if len(self.judges) > 1:
            mixed = ", ".join(f"{name} ({number:,})" for name, number in self.judges.most_common())
            yield f"The scores are from several judges, whose scales may differ: {mixed}."
        yield _NO_SAMPLE
