"""What the read-through needs to know of a project's lines."""

from collections.abc import Collection, Iterable, Iterator
from typing import Protocol

from cotton_adapters.store import Store
from cotton_application import files, models
from cotton_domain.reading.departures import Written
from cotton_domain.reading.script import Row
from cotton_domain.workspace import Project
from cotton_projections import files as file_view
from cotton_projections import reading, views


class Desk(Protocol):
    """Its methods block."""

    def script(self, project: Project) -> Iterable[Row]:
        """In play order. A game's whole script can be too large to keep."""

    def held_files(self, project: Project) -> Collection[str]: ...

    def written(self, project: Project, locale: str) -> Iterable[Written]:
        """The lines with an accepted translation."""

    def waiting(self, project: Project, locale: str) -> list[str]:
        """The jobs that have had no turn yet."""

    def finished(self, project: Project) -> Collection[str]:
        """The locales that are translated, and not yet checked."""

    def own_models(self, project: Project) -> Collection[str]:
        """The locales that do not go to the project's usual model."""


class StoredDesk:
    def __init__(self, store: Store) -> None:
        self._store = store

    def script(self, project: Project) -> Iterator[Row]:
        views.catch_up(self._store, project=project.id)
        for file in file_view.of_project(self._store, project.id):
            units = files.known(self._store, project, file.name).active
            for segment, unit in sorted(units.items(), key=lambda item: item[1].order):
                yield Row.of(segment, unit, file.name)

    def held_files(self, project: Project) -> Collection[str]:
        found = file_view.of_project(self._store, project.id)
        return {file.name for file in found if file.held and not file.unfinished}

    def written(self, project: Project, locale: str) -> Iterable[Written]:
        return reading.written(self._store, project.id, locale)

    def waiting(self, project: Project, locale: str) -> list[str]:
        views.catch_up(self._store, project=project.id)
        return reading.unstarted(self._store, project.id, locale)

    def finished(self, project: Project) -> Collection[str]:
        stages = reading.stages(self._store, project.id)
        return [locale for locale, stage in stages.items() if stage == "checking"]

    def own_models(self, project: Project) -> Collection[str]:
        return models.routing(self._store, project.id, project.kind).exceptions("translate")
