"""Runs a trial through the workers' own stages. It stands in for the dispatcher and broker."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import timedelta

from cotton_adapters import heartbeats, ledger
from cotton_adapters.runtime import Ready, Runtime
from cotton_adapters.settings import Settings
from cotton_adapters.store import Append
from cotton_application import bootstrap
from cotton_application.calls.batches import Planner
from cotton_application.calls.model import Model
from cotton_application.calls.paid import PaidCalls
from cotton_application.calls.planners.judge import Judge
from cotton_application.calls.planners.translator import Translator
from cotton_application.calls.router import Routed
from cotton_application.calls.stage import NO_BROKER, StageWork
from cotton_application.evaluation.desk import TrialDesk
from cotton_application.evaluation.private_log import PrivateLog
from cotton_application.evaluation.trial import Result, Trial
from cotton_application.reading.reader import Reader
from cotton_application.sweep import Cycle
from cotton_contracts import streams
from cotton_contracts.events import Event, now
from cotton_contracts.events.calls import CredentialUnparked
from cotton_contracts.events.jobs import TurnGenerated
from cotton_contracts.events.projects import BudgetSet, ProjectConfigured, ProjectCreated
from cotton_contracts.events.reading import ReadingAsked, ReadingOpened
from cotton_contracts.events.workspaces import ContextSet, GlossaryChanged
from cotton_contracts.messages import WorkMessage
from cotton_contracts.tasks import Neighbour
from cotton_contracts.values import Stage, Unit
from cotton_domain import carrying, dispatch
from cotton_domain.errors import CottonError, InputError, StoppedError, UnavailableError
from cotton_domain.glossary import Glossary
from cotton_domain.job import Job, faults, fold, turns
from cotton_domain.job.registration import Registrar, Wanted
from cotton_domain.reading import script
from cotton_domain.reading.state import reading_of
from cotton_domain.scenes import Near, Neighbours, by_scene, neighbour_orders
from cotton_domain.workspace import Project, project_of
from cotton_projections.scenes import Scenes

_AUTHOR = "eval"
_WATCH_SECONDS = 0.25
_FOLLOW_SECONDS = 0.02


class InterruptedTrialError(CottonError):
    exit_code = 130


def run(trial: Trial, settings: Settings, watch: Callable[[Result], None]) -> Result:
    """Ctrl-C lets the calls in flight end. What was paid for is in the result, whatever stops."""
    result = Result()

    async def service(runtime: Runtime, ready: Ready) -> None:
        runtime.log = PrivateLog(runtime.store, result.calls)
        await _Bench(runtime, trial, result).run(ready, watch)

    bootstrap.run_until_signalled(settings, {"eval": service})
    if len(result.jobs) == len(trial.chosen):
        result.stop = None
    elif result.stop is None:
        result.stop = InterruptedTrialError("interrupted")
    return result


class _Scenes(Scenes):
    """Neighbours come from the file, with this trial's accepted translations and no others."""

    def __init__(self, runtime: Runtime, trial: Trial, result: Result) -> None:
        super().__init__(runtime)
        self._cases, self._ended = trial.cases, result.jobs

    async def around(self, jobs: Sequence[Job]) -> Neighbours:
        return {key: self._near(own) for key, own in by_scene(jobs).items()}

    def _near(self, jobs: Sequence[Job]) -> Near:
        found = {}
        for order in neighbour_orders(jobs, self._reach):
            case = self._cases[order] if order < len(self._cases) else None
            if case and (case.file, case.scene) == (jobs[0].file, jobs[0].scene):
                job = self._ended.get(order)
                found[order] = Neighbour(
                    source=case.line.source,
                    speaker=case.line.speaker,
                    translation=job.text if job and job.status == "translated" else None,
                )
        return found


class _OneModel:
    """A trial's project is in no view, so the settings name its model."""

    def __init__(self, calls: PaidCalls) -> None:
        self._routed = Routed(calls, None, None)

    async def find(self, project: str, locale: str | None) -> Routed:
        return self._routed

    def forget(self, project: str) -> None:
        pass


class _Bench:
    def __init__(self, runtime: Runtime, trial: Trial, result: Result) -> None:
        self._runtime, self._trial, self._result = runtime, trial, result
        self._settings, self._log = runtime.settings, runtime.log
        self._rules = runtime.settings.rules()
        scenes = _Scenes(runtime, trial, result)
        self._planners: dict[Stage, Planner] = {"judge": Judge(runtime, scenes).plan}
        if any(case.text is None for case in trial.cases):
            self._planners["translate"] = Translator(runtime, scenes).plan
        self._stages: dict[Stage, StageWork] = {}
        self._routes: dict[Stage, _OneModel] = {}
        self._credentials: set[str] = set()
        self._began = now()

    async def run(self, ready: Ready, watch: Callable[[Result], None]) -> None:
        runtime, worker = self._runtime, heartbeats.new_worker_id(_AUTHOR)
        async with AsyncExitStack() as stack:
            for stage, plan in self._planners.items():
                model = Model(self._settings.endpoint(stage))
                stack.push_async_callback(model.gateway.close)
                calls = PaidCalls(runtime, model, worker)
                self._routes[stage] = _OneModel(calls)
                self._stages[stage] = StageWork(runtime, stage, plan, self._routes[stage])
                self._credentials.add(calls.credential)
            await self._log.commit_each(self._opening())
            await stack.enter_async_context(
                heartbeats.present(runtime.store, worker, self._settings.lease_seconds)
            )
            jobs = await self._register()
            ready()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(runtime.repeat(lambda: self._watch(watch), _WATCH_SECONDS))
                await (self._with_reading(jobs) if self._trial.read_through else self._work(jobs))
                runtime.stopping.set()
            self._result.stop = self._result.stop or await asyncio.to_thread(self._obstacle)

    async def _with_reading(self, jobs: Sequence[Job]) -> None:
        runtime, name, desk = self._runtime, self._result.name, TrialDesk(jobs, self._result)
        settings = self._settings
        parts = script.parts(desk.rows.values(), settings.batch_lines, settings.concurrency)
        segments = tuple(tuple(row.segment for row in part) for part in parts)
        asked = ReadingAsked(project=name, parts=segments, author=_AUTHOR)
        stream, opened = streams.reading(name), ReadingOpened(project=name, locale=jobs[0].locale)
        await self._log.commit(Append(stream, 0, [opened, asked]))
        reader = Reader(runtime, self._routes["translate"], desk, self._stages["translate"])
        while not runtime.stopping.is_set():
            await reader.carry_on(name)
            if not reading_of((await self._log.read_after({stream: 0}))[stream]).waiting:
                await self._work(jobs)
                await reader.carry_on(name)
                await self._work(await self._open([job.id for job in jobs]))
                return
            await runtime.pause(_WATCH_SECONDS)

    async def _work(self, jobs: Sequence[Job]) -> None:
        messages = self._batches(jobs)
        async with asyncio.TaskGroup() as tasks:
            for _ in range(self._settings.concurrency):
                tasks.create_task(self._take(messages))

    def _opening(self) -> Iterator[Append]:
        trial, name, workspace = self._trial, self._result.name, self._settings.workspace
        created = ProjectCreated(
            project=name,
            workspace=workspace,
            name=name,
            source_locale=trial.cases[0].source_locale,
            author=_AUTHOR,
        )
        configured = ProjectConfigured(
            project=name, locales=(trial.cases[0].locale,), patterns=trial.patterns, author=_AUTHOR
        )
        yield Append(streams.project(name), 0, [created, configured])
        terms = GlossaryChanged(workspace=workspace, added=tuple(trial.terms), author=_AUTHOR)
        yield Append(streams.glossary(workspace), 0, [terms])
        context = ContextSet(workspace=workspace, context=trial.context, author=_AUTHOR)
        yield Append(streams.context(workspace), 0, [context])
        if trial.budget is not None:
            budget = BudgetSet(project=name, limit=trial.budget, author=_AUTHOR)
            yield Append(streams.budget(name), 0, [budget])
        for credential in self._credentials:
            # As any worker that starts, it may bring the mended setting.
            unparked = CredentialUnparked(credential=credential)
            yield Append(streams.credential(credential), None, [unparked])

    async def _register(self) -> list[Job]:
        stream = streams.project(self._result.name)
        project = project_of((await self._log.read_after({stream: 0}))[stream])
        settings, trial = self._settings, self._trial
        carrier = carrying.Carrier(
            settings.batch_lines, settings.concurrency, twins=trial.read_through
        )
        carrier.begin([self._unit(order) for order in trial.chosen])
        histories = [carrier.linked(self._history(project, order)) for order in trial.chosen]
        jobs = list(map(fold, histories))
        await self._log.commit(
            *(Append(streams.job(job.id), 0, h) for job, h in zip(jobs, histories, strict=True))
        )
        return jobs

    def _unit(self, order: int) -> Unit:
        case = self._trial.cases[order]
        return Unit(key=str(order), line=case.line, scene=case.scene, order=order)

    def _history(self, project: Project, order: int) -> list[Event]:
        case, segment = self._trial.cases[order], streams.digest(str(order))
        its_own = replace(project, source_locale=case.source_locale)
        registrar = Registrar(its_own, Glossary(), case.file, case.locale, _AUTHOR)
        history = registrar.decide(Wanted(segment, self._unit(order), case.forms), ()).events
        if case.text is None:
            return history
        versions = {"glossary_version": 1, "context_version": 1}
        job = streams.job_id(segment, case.locale)
        given = TurnGenerated(job=job, turn=1, text=case.text, call="", model="", **versions)
        return [*history, given]

    def _batches(self, jobs: Sequence[Job]) -> Iterator[WorkMessage]:
        each = zip(jobs, map(dispatch.Waiting.of, jobs), strict=True)
        waiting = (
            one._replace(batch=f"{job.file}/{carrying.awaited(job)}/{one.batch}")
            for job, one in each
        )
        return dispatch.batches(waiting, self._settings.batch_lines, more=False)

    async def _take(self, messages: Iterator[WorkMessage]) -> None:
        """Sees each batch to its end before the next, so that a stop leaves few lines half done."""
        for message in messages:
            while jobs := await self._open(list(message.jobs)):
                if self._runtime.stopping.is_set():
                    return
                if (other := carrying.awaited(jobs[0])) and await self._open([other]):
                    await self._runtime.pause(_FOLLOW_SECONDS)
                    continue
                by_id = {job.id: job for job in jobs}
                for part in self._batches(jobs):
                    await self._step([by_id[job] for job in part.jobs], part)

    async def _open(self, ids: Sequence[str]) -> list[Job]:
        """Those with work left. The others go into the result."""
        jobs = await self._log.jobs(ids)
        for job in jobs:
            if not job.working and not (job.run.halted and job.run.halted.credential):
                self._result.jobs[job.order] = job
        return [job for job in jobs if job.working]

    async def _step(self, jobs: Sequence[Job], message: WorkMessage) -> None:
        stage = jobs[0].run.stage
        assert stage
        if spent := [job for job in jobs if not turns.can_enter(job, stage, self._rules)]:
            await self._log.commit(*(Append.to(j, faults.sweep(j, self._rules)) for j in spent))
            return
        if due := max((job.run.not_before for job in jobs if job.run.not_before), default=None):
            await self._runtime.pause(max(0, (due - now()).total_seconds()))
        await self._stages[stage].run(message, NO_BROKER)

    async def _watch(self, watch: Callable[[Result], None]) -> None:
        settings, result = self._settings, self._result
        if stop := await asyncio.to_thread(self._obstacle):
            result.stop = stop
            self._runtime.stopping.set()
        if now() - self._began > timedelta(seconds=settings.lease_seconds):
            # No sweeper may be running, and a killed command's calls would keep their slots.
            cycle = Cycle(self._runtime.store, self._rules)
            await asyncio.to_thread(cycle.abandon_dead_calls, settings.lease_seconds)
        watch(result)

    def _obstacle(self) -> CottonError | None:
        store, name = self._runtime.store, self._result.name
        money = ledger.budgets(store, [name])[name]
        if money.parked:
            return StoppedError(f"stopped by the budget: {money.park_detail}")
        return self._credential_fault(ledger.credentials(store))

    def _credential_fault(self, states: Mapping[str, ledger.CredentialState]) -> CottonError | None:
        patience = timedelta(seconds=self._settings.patience)
        for state in filter(None, map(states.get, self._credentials)):
            if state.halted:
                cause = (state.halt_detail or state.halted).rstrip(".")
                return StoppedError(f"halted: {cause}. Mend that, then run `cotton resume`")
            if state.parked:
                return InputError(f"a setting was refused: {state.parked}")
            if state.failing_since and now() - max(state.failing_since, self._began) > patience:
                return UnavailableError(f"the provider is failing: {state.last_failure}")
        return None
