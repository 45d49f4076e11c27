"""The translator: from a batch of jobs to one TurnGenerated each."""

from collections.abc import Mapping, Sequence
from functools import partial

from cotton_adapters.runtime import Runtime
from cotton_adapters.store import Append
from cotton_application.briefing_cache import Library
from cotton_application.calls.batches import Batch, Plan
from cotton_application.calls.model import Reply
from cotton_contracts.events import Event
from cotton_contracts.events.calls import CallStarted
from cotton_contracts.values import Nanos, Text
from cotton_domain import carrying
from cotton_domain.job import Job, faults, pivot, recall, turns
from cotton_domain.scenes import in_order
from cotton_projections.scenes import Scenes


class Translator:
    def __init__(self, runtime: Runtime, scenes: Scenes | None = None) -> None:
        self._log = runtime.log
        self._library = Library(runtime.log)
        self._scenes = scenes or Scenes(runtime)

    async def plan(self, jobs: Sequence[Job]) -> Plan:
        wanted = [other for job in jobs for other in (job.pivot_job, job.twin) if other]
        others = {job.id: job for job in await self._log.jobs(wanted)} if wanted else {}
        plan = Plan()
        direct: list[Job] = []
        indirect: list[Job] = []
        english: dict[str, Text] = {}
        for job in jobs:
            its_pivot = others.get(job.pivot_job or "")
            halt = its_pivot and its_pivot.run.halted
            if halt and halt.credential:
                halted = faults.halt(job, halt.reason, halt.detail, halt.credential, halt.epoch)
                plan.decided.append(Append.to(job, halted))
            elif shared := await self._from_twin(job, others.get(job.twin or "")):
                plan.decided.append(Append.to(job, shared))
            elif its_pivot and pivot.must_wait(its_pivot):
                continue
            elif its_pivot and (text := pivot.usable_text(job, its_pivot)):
                indirect.append(job)
                english[job.id] = text
            else:
                direct.append(job)
        if direct:
            plan.batches.append(await self._batch(direct, {}))
        if indirect:
            plan.batches.append(await self._batch(indirect, english))
        return plan

    async def _from_twin(self, job: Job, twin: Job | None) -> list[Event]:
        """The judge still sees the shared text in this line's own scene."""
        if twin and (text := carrying.shared_text(job, twin)):
            return recall.first_turn(job, [text], await self._library.current(job))
        return []

    async def _batch(self, jobs: list[Job], pivots: Mapping[str, Text]) -> Batch:
        jobs = in_order(jobs)
        briefing = await self._library.recent(jobs[0])
        versions, guards = briefing.versions, self._library.guards(jobs[0])
        task = briefing.to_translate(jobs, await self._scenes.around(jobs), pivots)

        def conclude(
            job: Job, line: str, call: CallStarted, reply: Reply[dict[str, Text]], cost: Nanos
        ) -> list[Event]:
            unreadable = reply.answer is None
            return turns.record_turn(
                job,
                (reply.answer or {}).get(line),
                call=call.call,
                model=call.model,
                glossary_version=versions.glossary,
                context_version=versions.context,
                shared_glossary_version=versions.shared_glossary,
                pivot=pivots.get(job.id),
                cost=cost,
                batch_limit=faults.after_unreadable(len(jobs)) if unreadable else None,
            )

        purpose = "pivot" if jobs[0].role == "pivot" else "translate"
        catch_up = partial(self._library.current, jobs[0])
        return Batch(jobs, task, purpose, conclude, catch_up, start_guards=guards)
