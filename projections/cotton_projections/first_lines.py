"""How the first lines after each import fare."""

from dataclasses import asdict
from typing import Any

from psycopg.types.json import Json

from cotton_adapters.store import Cursor, Row, Store
from cotton_contracts.events import Event
from cotton_contracts.events import projects as events
from cotton_contracts.events.jobs import Finalized, RunOpened, TurnGenerated, VerdictRecorded
from cotton_domain.first_lines import FirstLines
from cotton_domain.job import Job
from cotton_projections.projection import Page, Projection, select

_SCHEMA = """
CREATE TABLE views.first_lines (
    project text COLLATE "C" PRIMARY KEY,
    locales json, -- null for a locale that is sound; NULL if a person said to go on regardless
    finding json,
    version bigint NOT NULL -- of the project's budget stream
) WITH (fillfactor = 20)
"""
_WRITE = """
INSERT INTO views.first_lines VALUES (%s, %s, %s, %s) ON CONFLICT (project) DO UPDATE
SET locales = excluded.locales, finding = excluded.finding, version = excluded.version
"""
_OF_JOBS = {TurnGenerated, VerdictRecorded, Finalized, RunOpened}
_NEW_WORK = {events.FileImported, events.ProjectConfigured}
_OF_BUDGETS = {events.BudgetSet, events.ProjectParked, events.ProjectPaused, events.ProjectResumed}


class _Watch:
    def __init__(self, row: Row) -> None:
        self.changed = False
        self.version: int = row.get("version", 0)
        stored = row.get("locales", {})
        self.locales: dict[str, FirstLines | None] | None = stored and {
            locale: lines and FirstLines(**lines) for locale, lines in stored.items()
        }

    def observe(self, job: Job, event: Event) -> None:
        if self.locales is None:
            return
        if job.locale not in self.locales:
            self.locales[job.locale] = FirstLines()
        if lines := self.locales[job.locale]:
            lines.observe(job, event)
            self.changed = True
            # The lines that a person sends back are the hard ones, and no fair sample.
            if lines.is_sound or type(event) is RunOpened:
                self.locales[job.locale] = None

    def project_changed(self, event: Event, version: int) -> None:
        self.changed = True
        if type(event) in _OF_BUDGETS:
            self.version = version
        if isinstance(event, events.ProjectResumed) and not event.by_import:
            finding = self._finding()
            self.locales = None if finding and finding["proven"] else self.locales
        elif type(event) in _NEW_WORK or isinstance(event, events.ProjectResumed):
            self.locales = {}

    def _finding(self) -> dict[str, Any] | None:
        each = sorted((self.locales or {}).items())
        found = [one for locale, lines in each if lines and (one := lines.finding(locale))]
        return asdict(max(found, key=lambda one: one.proven)) if found else None

    def row(self) -> tuple[Any, ...]:
        each = (self.locales or {}).items()
        locales = None if self.locales is None else {at: one and vars(one) for at, one in each}
        return *(None if x is None else Json(x) for x in (locales, self._finding())), self.version


def _apply(cursor: Cursor, page: Page) -> None:
    jobs = {change.job.id: change.job for change in page.changes}
    watches: dict[str, _Watch] = {}

    def watch(project: str) -> _Watch:
        if project not in watches:
            sql = "SELECT * FROM views.first_lines WHERE project = %s"
            watches[project] = _Watch(next(iter(select(cursor, sql, (project,))), {}))
        return watches[project]

    for record in page.records:
        event: Any = record.event
        if type(event) in _OF_JOBS:
            watch(jobs[event.job].project).observe(jobs[event.job], event)
        elif type(event) in _NEW_WORK or type(event) in _OF_BUDGETS:
            watch(event.project).project_changed(event, record.version)
    for project, one in watches.items():
        if one.changed:
            cursor.execute(_WRITE, (project, *one.row()))


PROJECTION = Projection(_SCHEMA, _apply)


def doubted(store: Store) -> list[Row]:
    """The projects at work whose first lines fail: `project`, `finding`, `version`, `working`."""
    return store.query(
        """SELECT project, finding, version, working FROM views.first_lines AS f, LATERAL (
            SELECT sum(working) AS working FROM views.progress
            WHERE project = f.project COLLATE "default"
        ) AS p WHERE finding IS NOT NULL AND working > 0
            AND project NOT IN (SELECT project FROM budgets WHERE paused IS NOT NULL)"""
    )
