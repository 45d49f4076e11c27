"""The judge: code gates first, then a model call for the turns that they let through."""

from collections.abc import Sequence
from functools import partial

from cotton_adapters.runtime import Runtime
from cotton_adapters.store import Append
from cotton_application.briefing_cache import Library
from cotton_application.calls.batches import Batch, Plan
from cotton_application.calls.model import Reply
from cotton_contracts.events import Event
from cotton_contracts.events.calls import CallStarted
from cotton_contracts.tasks import Assessment
from cotton_contracts.values import Finding, Nanos
from cotton_domain import verdict
from cotton_domain.briefing import Versions
from cotton_domain.job import Job, faults, turns
from cotton_domain.scenes import in_order
from cotton_projections.scenes import Scenes


class Judge:
    def __init__(self, runtime: Runtime, scenes: Scenes | None = None) -> None:
        self._rules = runtime.settings.rules()
        self._library = Library(runtime.log)
        self._scenes = scenes or Scenes(runtime)

    async def plan(self, jobs: Sequence[Job]) -> Plan:
        await self._library.current(jobs[0])
        by_versions: dict[Versions, list[Job]] = {}
        for job in in_order(jobs):
            by_versions.setdefault(Versions.of(job.turns[-1].made), []).append(job)
        plan = Plan()
        for versions, group in by_versions.items():
            await self._add(plan, group, versions)
        return plan

    async def _add(self, plan: Plan, jobs: Sequence[Job], versions: Versions) -> None:
        briefing = self._library.briefing(jobs[0], versions)
        rules = self._rules.under(briefing.rules)
        findings = {job.id: briefing.check(job, job.turns[-1].made.text) for job in jobs}

        def found(job: Job) -> list[Finding]:
            """A line must also follow the terms that have changed since its turn began."""
            return [*findings[job.id], *self._library.latest(job).missed_since(briefing, job)]

        sound = []
        for job in jobs:
            if failed := verdict.by_code(found(job)):
                plan.decided.append(Append.to(job, turns.record_verdict(job, failed, rules)))
            else:
                sound.append(job)
        if not sound:
            return

        def conclude(
            job: Job, line: str, call: CallStarted, reply: Reply[dict[str, Assessment]], cost: Nanos
        ) -> list[Event]:
            said = reply.answer or {}
            if line in verdict.mixed_up(task.lines, said):
                return faults.judge_apart(job, call.call, cost)
            # A draft may cost a line a turn, but never sends it to review.
            drafts = job.run.mending or not turns.is_last_turn(job, rules)
            has_terms = briefing.has_terms(job, drafts=drafts)
            given = verdict.aggregate(found(job), said.get(line), rules, has_terms=has_terms)
            return turns.record_verdict(
                job, given, rules, call=call.call, model=call.model, cost=cost
            )

        task = briefing.to_judge(sound, await self._scenes.around(sound), findings)
        purpose = "pivot_judge" if sound[0].role == "pivot" else "judge"
        catch_up = partial(self._library.current, sound[0])
        guards = partial(self._library.guards, sound[0])
        plan.batches.append(Batch(sound, task, purpose, conclude, catch_up, end_guards=guards))
