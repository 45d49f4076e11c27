"""Folds a page's job events with the domain's own rules, for all the views to read."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

from cotton_adapters.store import Recorded, Store
from cotton_contracts import streams
from cotton_contracts.events import TYPES
from cotton_contracts.events.jobs import JobEvent
from cotton_domain.job import Job, fold
from cotton_domain.job.activity import activity
from cotton_projections.projection import JobChange

JOBS_KEPT = 6000
_OF_JOBS = {kind for kind in TYPES.values() if issubclass(kind, JobEvent)}


class JobCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._jobs: OrderedDict[str, Job] = OrderedDict()

    def changes(self, records: Sequence[Recorded]) -> list[JobChange]:
        by_job: dict[str, list[Recorded]] = {}
        for record in records:
            event: Any = record.event
            if type(event) in _OF_JOBS:
                by_job.setdefault(event.job, []).append(record)
        self._recall({job: new[0].version - 1 for job, new in by_job.items()})
        changes = [self._advance(job, new) for job, new in by_job.items()]
        while len(self._jobs) > JOBS_KEPT:
            self._jobs.popitem(last=False)
        return changes

    def _recall(self, versions: dict[str, int]) -> None:
        """Have each job at hand as it was at that version."""
        missing = [
            job
            for job, version in versions.items()
            if version and (job not in self._jobs or self._jobs[job].version != version)
        ]
        if missing:
            found = self._store.read_after({streams.job(job): 0 for job in missing})
            for job, history in zip(missing, found.values(), strict=True):
                self._jobs[job] = fold(history[: versions[job]])

    def _advance(self, job_id: str, new: list[Recorded]) -> JobChange:
        events, positions = [one.event for one in new], [one.position for one in new]
        job = self._jobs.pop(job_id, None)
        if job is None or new[0].version == 1:
            change = JobChange(fold(events), events, positions)
        else:
            counted_as = job.status if job.role == "target" else None
            change = JobChange(job, events, positions, counted_as, job.working, activity(job))
            for event in events:
                job.apply(event)
        if change.job.working:
            self._jobs[job_id] = change.job
        return change
