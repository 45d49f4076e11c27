"""Projects' glossaries, contexts and rules, read from the log and kept while they are in use."""

from collections.abc import Awaitable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from cotton_adapters.store import Append
from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_domain.briefing import Briefing, Versions
from cotton_domain.glossary import Glossary
from cotton_domain.job import Job
from cotton_domain.layers import Layers, streams_of
from cotton_domain.workspace import project_of

_GLOSSARIES_KEPT = 32


class Reader(Protocol):
    def read_after(self, versions: Mapping[str, int], /) -> Awaitable[dict[str, list[Event]]]: ...


class _State(NamedTuple):
    """A project as of its last refresh."""

    layers: Layers
    guards: Sequence[Append]
    """Of each stream that it is made from."""
    events: int
    """How many those held, all together."""
    versions: Versions


class Library:
    def __init__(self, log: Reader) -> None:
        self._log = log
        self._known: dict[str, list[Event]] = {}
        self._states: dict[str, _State] = {}
        self._glossary = lru_cache(_GLOSSARIES_KEPT)(self._fold_glossary)
        self._briefing = lru_cache(_GLOSSARIES_KEPT)(self._fold_briefing)

    async def current(self, job: Job) -> Briefing:
        """Catch up with the job's project and workspace."""
        own = streams.project(job.project)
        if state := self._states.get(job.project):
            names = [guard.stream for guard in state.guards]
        else:
            await self._read([own])
            names = [own, *streams_of(project_of(self._known[own]))]
        events = await self._read(names)
        if not (state := self._states.get(job.project)) or state.events != events:
            layers = Layers(project_of(self._known[own]), self._known)
            guards = [Append.guard(name, len(self._known[name])) for name in names]
            self._states[job.project] = _State(layers, guards, events, layers.versions)
        return self.latest(job)

    async def recent(self, job: Job) -> Briefing:
        """It may be out of date. For a caller that commits with the `guards`."""
        return self.latest(job) if job.project in self._states else await self.current(job)

    def latest(self, job: Job) -> Briefing:
        """As of the last time that it caught up."""
        return self.briefing(job, self._states[job.project].versions)

    def guards(self, job: Job) -> Sequence[Append]:
        """They refuse a commit if the latest is out of date by then."""
        return self._states[job.project].guards

    def briefing(self, job: Job, versions: Versions) -> Briefing:
        """As of those versions, which are no later than the latest."""
        return self._briefing(job.project, versions, self._states[job.project].events)

    async def _read(self, names: Sequence[str]) -> int:
        asked = {name: len(self._known.setdefault(name, [])) for name in names}
        for name, events in (await self._log.read_after(asked)).items():
            if events:
                known = self._known[name]
                known.extend(events[len(known) - asked[name] :])
        return sum(map(len, map(self._known.__getitem__, names)))

    def _fold_briefing(self, project: str, versions: Versions, events: int) -> Briefing:
        """`events` tells it from one with earlier patterns, rules or fonts."""
        glossary = self._glossary(project, versions._replace(context=0))
        return self._states[project].layers.briefing(versions, glossary)

    def _fold_glossary(self, project: str, versions: Versions) -> Glossary:
        return self._states[project].layers.glossary(versions)
