"""A trial's lines, as the read-through asks for them."""

from collections.abc import Collection, Sequence

from cotton_application.evaluation.trial import Result
from cotton_domain.job import Job
from cotton_domain.reading.departures import Written
from cotton_domain.reading.script import Row
from cotton_domain.workspace import Project


class TrialDesk:
    """It has no references, so nothing is named from them."""

    def __init__(self, jobs: Sequence[Job], result: Result) -> None:
        self._jobs, self._ended = jobs, result.jobs
        self.rows = {
            j.segment: Row(j.segment, j.line.source, j.line.speaker, j.line.addressee, j.scene)
            for j in jobs
        }

    def script(self, project: Project) -> Collection[Row]:
        return self.rows.values()

    def held_files(self, project: Project) -> Collection[str]:
        return ()

    def written(self, project: Project, locale: str) -> list[Written]:
        return [
            Written(j.id, j.segment, j.line.source, j.text, j.line.speaker, j.addressee, True)
            for j in self._ended.values()
            if j.status == "translated" and j.text is not None
        ]

    def waiting(self, project: Project, locale: str) -> list[str]:
        return [job.id for job in self._jobs]

    def finished(self, project: Project) -> Collection[str]:
        return project.locales if len(self._ended) == len(self._jobs) else ()

    def own_models(self, project: Project) -> Collection[str]:
        return ()
