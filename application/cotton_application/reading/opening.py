"""An import's part in the read-through: which lines are read, and which locales wait."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from cotton_adapters import ledger
from cotton_adapters.settings import Settings
from cotton_adapters.store import Append, Store
from cotton_application import workspace
from cotton_application.files import Version, known, stored
from cotton_application.jobs import Step
from cotton_contracts import streams
from cotton_contracts.api.projects import ImportOptions
from cotton_contracts.events import Event
from cotton_contracts.events.projects import ProjectResumed
from cotton_contracts.events.reading import ReadingAsked, ReadingOpened, ReadingSkipped
from cotton_contracts.reading import NameTask, ReadTask
from cotton_domain.briefing import Briefing
from cotton_domain.errors import InputError
from cotton_domain.reading import script
from cotton_domain.reading.naming import lacking, likely_tasks
from cotton_domain.reading.script import Row
from cotton_domain.reading.state import Reading, listed_in, reading_of
from cotton_domain.workspace import Project
from cotton_formats import registry
from cotton_projections import files as file_view
from cotton_projections import reading as view


class Opening:
    """A line is read once, and only when a model is about to translate it.

    So a line whose translation comes from a file, the lock or the memory is not paid for. Only a
    project with no drafts, whose lead asks to look first, has all its lines read.
    """

    def __init__(
        self,
        store: Store,
        settings: Settings,
        project: Project,
        briefing: Briefing,
        options: ImportOptions,
        author: str,
    ) -> None:
        if options.look_first and options.read_through is False:
            raise InputError("there is nothing to look at first without the read-through")
        self._store, self._project, self._author = store, project, author
        self._options, self._batch_lines = options, settings.batch_lines
        self._concurrency = settings.concurrency
        stated = options.read_through
        self.is_on = options.look_first or (settings.read_through if stated is None else stated)
        self._whole = options.look_first and not any(t.draft for t in briefing.glossary.terms)
        self._briefing = briefing
        self._rows: dict[str, Row] = {}
        self.locales: dict[str, bool] = {}
        """Those that wait, and whether their earlier lines do too."""

    def of_file(self, version: Version, *, was_held: bool) -> list[Append]:
        """Lines that have been waiting are read now, if nobody was going to translate them."""
        if self.is_on and (self._options.look_first or was_held):
            name = version.before.name
            waiting = view.unstarted_segments(self._store, self._project.id, name)
            for segment in version.lines:
                if self._whole or segment in waiting:
                    self._list(version, segment)
            return [a for at in self._project.locales for a in self._open(at, all_wait=True)]
        return []

    def of_step(self, version: Version, step: Step) -> list[Append]:
        """Comes before the step's own events, so that no view shows its job as free to go."""
        if self.is_on and step.decision.outcome == "sent" and not step.is_recalled:
            self._list(version, step.segment)
            return list(self._open(step.locale, all_wait=self._options.look_first))
        return []

    def noting(self, version: Version, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            self.of_step(version, step)
            yield step

    def add_unfinished(self, names: Iterable[str], *, carries_on: bool) -> None:
        """For an estimate: the lines of these files that an earlier import left to be read."""
        unread = {segment for part in self._reading.to_read.values() for segment in part}
        if not (unread and self._reading.waiting) or (carries_on and not self.is_on):
            return
        self.locales = dict.fromkeys(self._reading.waiting, False) | self.locales
        for name in names:
            for segment, unit in known(self._store, self._project, name).active.items():
                if segment in unread:
                    self._rows.setdefault(segment, Row.of(segment, unit, name))

    def likely_tasks(self) -> Iterator[tuple[ReadTask | NameTask, str]]:
        """For an estimate, each with the locale whose model it goes to."""
        source_locale, locales = self._project.source_locale, sorted(self.locales)
        for part in self._parts():
            yield script.read_task(part, source_locale, describe=False), locales[0]
        for locale in locales:
            rows = list(self._rows.values())
            unnamed = len(lacking(self._briefing, source_locale, locale))
            tasks = likely_tasks(rows, unnamed, source_locale, locale, self._batch_lines)
            yield from ((task, locale) for task in tasks)

    def _parts(self) -> list[list[Row]]:
        return list(script.parts(self._rows.values(), self._batch_lines, self._concurrency))

    def closing(self, *, carries_on: bool) -> Iterator[Append]:
        """`carries_on`: files were handed in to be worked on."""
        project, author = self._project.id, self._author
        stages = view.stages(self._store, project).values()
        under_way = carries_on and any(stage in ("reading", "naming") for stage in stages)
        if under_way and not self.is_on:
            yield self._append(ReadingSkipped(project=project, author=author))
        elif under_way or self.locales:
            parts = tuple(tuple(row.segment for row in part) for part in self._parts())
            kept = not carries_on and self._reading.look_first and bool(self._reading.waiting)
            look_first = self._options.look_first or kept
            yield self._append(
                ReadingAsked(project=project, parts=parts, look_first=look_first, author=author)
            )
        if carries_on and ledger.budgets(self._store, [project])[project].paused == "drafts":
            resumed = ProjectResumed(project=project, author=author, by_import=True)
            yield Append(streams.budget(project), None, [resumed])

    @cached_property
    def _reading(self) -> Reading:
        return reading_of(self._store.read(streams.reading(self._project.id)))

    @cached_property
    def _listed(self) -> set[str]:
        return listed_in(self._store.read(streams.reading(self._project.id)))

    def _list(self, version: Version, segment: str) -> None:
        if segment not in self._rows and (
            not version.earlier(segment)
            or version.is_reworded(segment)
            or segment not in self._listed
        ):
            self._rows[segment] = Row.of(segment, version.lines[segment], version.before.name)

    def _open(self, locale: str, *, all_wait: bool) -> Iterator[Append]:
        if locale not in self.locales or all_wait > self.locales[locale]:
            self.locales[locale] = all_wait
            yield self._append(
                ReadingOpened(project=self._project.id, locale=locale, all_wait=all_wait)
            )

    def _append(self, event: Event) -> Append:
        return Append(streams.reading(self._project.id), None, [event])


def read_held(
    store: Store, settings: Settings, project: Project, names: Collection[str], author: str
) -> None:
    """A held file was passed over, so it is read before it goes on."""
    if not (names and view.stages(store, project.id)):
        return
    held = [f.name for f in file_view.of_project(store, project.id) if f.held and f.name in names]
    if not held:
        return
    options = ImportOptions(read_through=True)
    briefing = workspace.briefing(store, project)
    opening = Opening(store, settings, project, briefing, options, author)
    appends = []
    for name in sorted(held):
        file = stored(store, project, name)
        before = known(store, project, name)
        version = Version(project, before, file, registry.read(file), author)
        appends += opening.of_file(version, was_held=True)
    if appends:
        store.commit_large([*appends, *opening.closing(carries_on=False)])
