"""A translator's work on a project's read-through: read, name each locale, check afterwards.

All that it knows comes from the log, so any worker can take it up at any point, and several can
work side by side: each holds a part for one call.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

import structlog

from cotton_adapters.runtime import Runtime
from cotton_adapters.store import Append, Receipt
from cotton_application.calls.kinds import KINDS
from cotton_application.calls.stage import NO_BROKER, Routes, StageWork
from cotton_application.reading.desk import Desk
from cotton_application.reading.settling import Settler
from cotton_application.reading.steps import StepCall, see_through
from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_contracts.events.jobs import AddresseeFound
from cotton_contracts.events.operations import MessageSetAside
from cotton_contracts.events.projects import ProjectPaused
from cotton_contracts.events.reading import (
    LinesChecked,
    NamesAsked,
    NamesSettled,
    ReadingSkipped,
    ScriptRead,
)
from cotton_contracts.messages import WorkMessage
from cotton_contracts.reading import NameTask, Pair, ReadTask
from cotton_domain.briefing import PIVOT_LOCALE
from cotton_domain.drafts import AUTHOR
from cotton_domain.errors import UnavailableError
from cotton_domain.job import Job, faults
from cotton_domain.layers import Layers, streams_of
from cotton_domain.reading import departures
from cotton_domain.reading.naming import Naming, lacking
from cotton_domain.reading.script import Mentions, Row, conversations, picked, read_task
from cotton_domain.reading.state import Reading, Step, StepKey, step_of
from cotton_domain.workspace import project_of

_JOBS_AT_ONCE = 500
_LOOK = "the read-through is done, and its drafts wait for you"
log = structlog.get_logger()


class Reader:
    def __init__(self, runtime: Runtime, routes: Routes, desk: Desk, work: StageWork) -> None:
        self.runtime, self.routes, self.desk, self.work = runtime, routes, desk, work
        self._busy: set[str] = set()

    async def carry_on(self, project: str) -> None:
        """As far as this worker can now. The dispatcher asks again while anything is left."""
        if project in self._busy:
            return
        self._busy.add(project)
        try:
            await _Sitting(self, project).run()
        except UnavailableError as error:
            log.info("a read-through is left to the dispatcher", cause=str(error))
        except Exception as error:
            log.exception("a read-through failed", project=project)
            detail = f"Cotton failed on a read-through, and went on without: {error!r}"[:500]
            aside = MessageSetAside(subject=streams.reading(project), detail=detail)
            skipped = ReadingSkipped(project=project, author=AUTHOR, failed=True)
            await self.runtime.log.commit(
                Append(streams.OPERATIONS, None, [aside]),
                Append(streams.reading(project), None, [skipped]),
            )
        finally:
            self._busy.remove(project)


class _Sitting:
    def __init__(self, reader: Reader, project: str) -> None:
        self._reader, self._id = reader, project
        self._runtime, self._log, self._desk = reader.runtime, reader.runtime.log, reader.desk
        self._reading = Reading()
        self._survey: tuple[Mentions, dict[Pair, list[Row]]] | None = None
        self._turn = asyncio.Lock()
        """Held while the state is read or changed, and never during a call."""

    async def run(self) -> None:
        await self._refresh()
        if self._reading.to_read and not await self._read():
            return
        if self._reading.waiting:
            await self._ask_for_names()
            await _all(map(self._name, list(self._reading.to_name)))
        for locale in await asyncio.to_thread(self._desk.finished, self._project):
            await self._check(locale)

    async def _refresh(self) -> None:
        own, stream = streams.project(self._id), streams.reading(self._id)
        found = await self._log.read_after({own: 0, stream: self._reading.version})
        for event in found[stream]:
            self._reading.apply(event)
        self._project = project_of(found[own])
        histories = await self._log.read_after(dict.fromkeys(streams_of(self._project), 0))
        self._layers = Layers(self._project, histories)

    async def _steps(self, keys: Collection[StepKey]) -> dict[StepKey, Step]:
        names = {key: streams.step(self._id, *key) for key in keys}
        found = await self._log.read_after(dict.fromkeys(names.values(), 0))
        return {key: step_of(found[name]) for key, name in names.items()}

    async def _read(self) -> bool:
        """Whether the script is read now. It goes to a model that some of its lines go to."""
        reading, project, parts = self._reading, self._project, dict(self._reading.to_read)
        script, cast = await asyncio.to_thread(self._lines_of, parts.values())
        apart = await asyncio.to_thread(self._desk.own_models, project)
        locales = sorted(reading.waiting, key=lambda locale: (locale in apart, locale))
        briefing = self._layers.briefing()
        told = briefing.context.description or briefing.context.draft_description
        keys = [key for key, part in parts.items() if any(s in script for s in part)]
        describe = [] if told or any(term.draft for term in briefing.glossary.terms) else keys[:1]

        def task(key: StepKey) -> ReadTask:
            rows = [script.get(segment) for segment in parts[key]]
            return read_task(rows, project.source_locale, describe=key in describe)

        await self._ask({key: partial(task, key) for key in keys}, locales)
        await self._refresh()
        steps = await self._steps(parts)
        if reading.to_read != parts or not all(steps[key].is_over for key in keys):
            return False
        settler = Settler(self._layers, reading, steps)
        await self._commit(*await asyncio.to_thread(settler.script_read, script, cast))
        return not reading.to_read

    def _lines_of(self, parts: Iterable[Sequence[str]]) -> tuple[dict[str, Row], list[str]]:
        held, listed = self._desk.held_files(self._project), set[str]().union(*parts)
        rows = (row for row in self._desk.script(self._project) if row.file not in held)
        return picked(rows, listed)

    async def _ask_for_names(self) -> None:
        reading, asked = self._reading, []
        for locale in sorted(reading.waiting - reading.to_name.keys()):
            naming, size = await self._naming(locale), self._runtime.settings.batch_lines
            parts = naming.parts(reading.named.get(locale, ()), size) if self._wants(locale) else ()
            asked.append(NamesAsked(project=self._id, locale=locale, parts=tuple(parts)))
        await self._commit(Append(streams.reading(self._id), reading.version, asked))

    def _wants(self, locale: str) -> bool:
        return locale in self._project.locales or (self._project.pivot and locale == PIVOT_LOCALE)

    async def _naming(self, locale: str) -> Naming:
        project, briefing, reading = self._project, self._layers.briefing(), self._reading
        source_locale = project.source_locale

        def make() -> Naming:
            if self._survey is None:
                terms = (s for at in reading.waiting for s in lacking(briefing, source_locale, at))
                mentions = Mentions((), terms, source_locale)
                rows = map(mentions.add, self._desk.script(project))
                self._survey = mentions, conversations(rows, reading.addressees)
            texts = {line.segment: line.whole for line in self._desk.written(project, locale)}
            return Naming(source_locale, locale, briefing, *self._survey, reading.kinds, texts)

        return await asyncio.to_thread(make)

    async def _tasks(self, naming: Naming) -> dict[StepKey, NameTask]:
        """Those of a locale's parts that have something to ask."""
        parts = self._reading.to_name[naming.locale] if self._wants(naming.locale) else {}
        tasks = await asyncio.to_thread(lambda: {key: naming.task(parts[key]) for key in parts})
        return {key: task for key, task in tasks.items() if task.terms or task.pairs}

    async def _name(self, locale: str) -> None:
        async with self._turn:
            if locale not in self._reading.to_name:
                return
            tasks = await self._tasks(await self._naming(locale))
        await self._ask({key: partial(tasks.__getitem__, key) for key in tasks}, [locale])
        async with self._turn:
            await self._refresh()
            reading = self._reading
            together = reading.look_first and locale not in reading.overtaken
            locales = sorted(reading.waiting) if together else [locale]
            ready = reading.to_name.keys() - (reading.overtaken if together else ())
            if locales and ready.issuperset(locales):
                await self._settle(locales, pause=together)

    async def _settle(self, locales: Sequence[str], *, pause: bool) -> None:
        reading = self._reading
        steps = await self._steps([key for locale in locales for key in reading.to_name[locale]])
        namings = [await self._naming(locale) for locale in locales]
        if not all(step.is_over for step in steps.values()):
            for naming in namings:
                if not all(steps[key].is_over for key in await self._tasks(naming)):
                    return
        waiting = [job for locale in locales for job in await self._waiting(locale)]
        spoken_to = [job for job in waiting if job.partition(".")[0] in reading.addressees]
        await self._change(spoken_to, self._tell_addressee)
        settler = Settler(self._layers, reading, steps)
        appends = await asyncio.to_thread(settler.names_settled, namings)
        if pause and waiting:
            paused = ProjectPaused(project=self._id, cause="drafts", detail=_LOOK)
            appends.insert(0, Append(streams.budget(self._id), None, [paused]))
        await self._commit(*appends)

    def _tell_addressee(self, job: Job) -> list[Event]:
        name = self._reading.addressees[job.segment]
        return [] if job.addressee == name else [AddresseeFound(job=job.id, addressee=name)]

    async def _check(self, locale: str) -> None:
        """Only this read-through's own translations are mended: a patch pays for no others."""
        reading, project = self._reading, self._project
        if locale in reading.waiting or not (since := reading.unchecked.get(locale)):
            return
        checker = departures.Checker(self._layers.briefing(), project.source_locale, locale)

        def find() -> dict[str, tuple[departures.Written, list[departures.Fault]]]:
            lines = (line for line in self._desk.written(project, locale) if line.by_model)
            return {line.job: (line, f) for line in lines if (f := list(checker.faults(line)))}

        def mend(job: Job) -> list[Event]:
            is_new = job.turns and job.turns[-1].made.time >= since
            return departures.mend(job, *found[job.id]) if is_new else []

        found = await asyncio.to_thread(find)
        mended = await self._change(list(found), mend)
        checked = LinesChecked(project=self._id, locale=locale, mended=mended)
        await self._commit(Append(streams.reading(self._id), reading.version, [checked]))

    async def _ask(self, tasks: dict[StepKey, Callable[[], Any]], locales: Sequence[str]) -> None:
        """With the model of the first of the `locales` that wait for these parts."""
        routes, project = self._reader.routes, self._project
        if not tasks or not (routed := await routes.find(self._id, locales[0])):
            return
        calls, left, stops = routed.calls, iter(tasks.items()), list[Receipt]()

        async def take() -> None:
            for key, make in left:
                task = make()
                locale = getattr(task, "target_locale", None)
                call = StepCall(
                    kind=KINDS[task.task],
                    question=task,
                    workspace=project.workspace,
                    project=self._id,
                    locale=locale,
                    models_version=routed.models_version,
                    stream=streams.step(self._id, *key),
                    health=calls.health,
                    wanted=partial(self._is_wanted, key, locale),
                )
                line = partial(self._try_a_line, locales[0])
                if stop := await see_through(self._runtime, calls, call, line):
                    stops.append(stop)
                    routes.forget(self._id)
                    return

        if (old := routed.halt) and old.halted:
            await self._halt(locales, old.halted, old.halt_detail, old.name, old.epoch)
            return
        await _all(take() for _ in range(min(len(tasks), self._runtime.settings.concurrency)))
        if halt := next((stop for stop in stops if stop.cause), None):
            await self._halt(locales, halt.cause, halt.detail, calls.credential, halt.epoch)

    async def _is_wanted(self, key: StepKey, locale: str | None) -> bool:
        """Another worker may have ended the stage without this part, if its file has gone."""
        reading, stream = self._reading, streams.reading(self._id)
        if key not in (reading.to_name.get(locale, ()) if locale else reading.to_read):
            return False
        later = (await self._log.read_after({stream: reading.version}))[stream]
        return not any(
            isinstance(event, ReadingSkipped)
            or (isinstance(event, ScriptRead) and locale is None)
            or (isinstance(event, NamesSettled) and event.locale == locale)
            for event in later
        )

    async def _halt(self, locales: Sequence[str], *halt: Any) -> None:
        for locale in locales:
            await self._change(await self._waiting(locale), lambda job: faults.halt(job, *halt))

    async def _try_a_line(self, locale: str) -> None:
        for job in await self._log.jobs((await self._waiting(locale))[:1]):
            await self._reader.work.run(WorkMessage(jobs={job.id: job.version}), NO_BROKER)

    async def _waiting(self, locale: str) -> list[str]:
        return await asyncio.to_thread(self._desk.waiting, self._project, locale)

    async def _change(self, ids: Sequence[str], decide: Callable[[Job], list[Event]]) -> int:
        changed = 0
        for start in range(0, len(ids), _JOBS_AT_ONCE):
            jobs = await self._log.jobs(ids[start : start + _JOBS_AT_ONCE])
            appends = [Append.to(job, events) for job in jobs if (events := decide(job))]
            await self._log.commit_each(appends)
            changed += len(appends)
        return changed

    async def _commit(self, *appends: Append) -> None:
        """If it is refused, the next sitting decides again."""
        await self._log.commit(*appends)
        await self._refresh()


async def _all(work: Iterable[Awaitable[None]]) -> None:
    """One's failure does not cut off another's call."""
    for result in await asyncio.gather(*work, return_exceptions=True):
        if result is not None:
            raise result
