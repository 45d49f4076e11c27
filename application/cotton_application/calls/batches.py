"""A paid call for a batch of jobs, which enter it together and share its cost."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from cotton_adapters.call_slots import Ticket
from cotton_adapters.runtime import Runtime
from cotton_adapters.store import Append
from cotton_application.calls.kinds import KINDS
from cotton_application.calls.model import Reply
from cotton_application.calls.paid import PaidCall, PaidCalls, Unsent
from cotton_contracts.events import Event, now
from cotton_contracts.events.calls import CallLine, CallSettled, CallStarted
from cotton_contracts.tasks import Task
from cotton_contracts.values import Nanos
from cotton_domain import budget
from cotton_domain.backoff import Health
from cotton_domain.job import Job, faults, turns

Conclude = Callable[[Job, str, CallStarted, Reply[Any], Nanos], Sequence[Event]]
"""The events for one job from a call that was answered, given its line's id and its cost."""


@dataclass(frozen=True)
class Batch:
    """Jobs that share a call, in the order of the task's lines."""

    jobs: Sequence[Job]
    task: Task
    purpose: str
    conclude: Conclude
    catch_up: Callable[[], Awaitable[object]]
    """With the project, after a conflict."""
    start_guards: Sequence[Append] = ()
    """If one of these streams has moved on when it gets a slot, it is planned again."""
    end_guards: Callable[[], Sequence[Append]] = tuple
    """If one of these has moved on, `conclude` is asked again."""


@dataclass
class Plan:
    decided: list[Append] = field(default_factory=list)
    """What needs no call."""
    batches: list[Batch] = field(default_factory=list)


Planner = Callable[[Sequence[Job]], Awaitable[Plan]]
"""Takes jobs of one project and locale that are ready for its stage."""


async def send_batch(
    runtime: Runtime,
    calls: PaidCalls,
    batch: Batch,
    ticket: Ticket,
    entered: Callable[[], Awaitable[None]],
    models_version: int | None = None,
) -> bool:
    """False if a job had moved on, so that the batch must be planned again."""
    jobs, first = batch.jobs, batch.jobs[0]
    writes = batch.task.task == "translate"
    call = _BatchCall(
        kind=KINDS[batch.task.task],
        question=batch.task,
        purpose=batch.purpose,
        workspace=first.workspace,
        project=first.project,
        locale=first.locale,
        lines=tuple(
            CallLine(job=job.id, turn=len(job.run_turns) + writes, weight=budget.weight(job.line))
            for job in jobs
        ),
        models_version=models_version,
        roomy=first.run.roomy,
        divisible=len(jobs) > 1,
        failed_before=all(job.run.failures for job in jobs),
        batch=batch,
        runtime=runtime,
        health=calls.health,
        entered=entered,
    )
    sent = await calls.send(call, ticket)
    if not isinstance(sent, Unsent):
        return True
    if (refusal := sent.refusal) is None:
        return False
    if refusal.why == "halted" and refusal.cause:
        halt = (refusal.cause, refusal.detail, calls.credential, refusal.epoch)
        await runtime.log.commit(*(Append.to(job, faults.halt(job, *halt)) for job in jobs))
    elif refusal.why == "short" and call.divisible:
        smaller = [Append.to(job, faults.split(job, len(jobs), "budget")) for job in jobs]
        await runtime.log.commit_each(smaller)
    elif refusal.why == "conflict":
        await batch.catch_up()
    return refusal.why != "conflict"


@dataclass(frozen=True, kw_only=True)
class _BatchCall(PaidCall[Task, Any]):
    batch: Batch
    runtime: Runtime
    health: Health
    entered: Callable[[], Awaitable[None]]

    def entries(self, start: CallStarted) -> Sequence[Append]:
        stage, rules = self.question.task, self.runtime.rules
        entries = [
            Append.to(job, turns.enter(job, stage, start.call, start.worker, rules))
            for job in self.batch.jobs
        ]
        return [*entries, *self.batch.start_guards]

    async def admitted(self, entries: Sequence[Append]) -> None:
        for job, entry in self._by_job(entries):
            job.apply(entry.events[0])
        await self.entered()

    async def results(
        self, start: CallStarted, end: CallSettled, reply: Reply[Any], again: bool
    ) -> Sequence[Append]:
        if again:
            await self.batch.catch_up()
        jobs = await self._reloaded() if again else self.batch.jobs
        each = zip(jobs, self.question.lines, end.shares, strict=True)
        if end.outcome in ("ok", "unreadable"):
            concluded = [
                Append.to(job, self.batch.conclude(job, line.id, start, reply, cost))
                for job, line, cost in each
            ]
            return [*concluded, *self.batch.end_guards()]
        failed = faults.FailedCall(
            call=start.call,
            outcome=end.outcome,
            time=now(),
            lines=len(jobs),
            detail=end.detail,
            had_context=self.question.has_context,
            healthy_at=self.health.healthy_at,
            unexplained=reply.result.unexplained and reply.result.again,
        )
        return [
            Append.to(job, faults.call_failed(job, failed, cost, self.runtime.rules))
            for job, _, cost in each
        ]

    def recorded(self, results: Sequence[Append]) -> None:
        for job, result in self._by_job(results):
            if result.after == job.version and len(result.events) == 1:
                job.apply(result.events[0])
                self.runtime.log.keep(job)

    async def abandoned(self, start: CallStarted, end: CallSettled) -> Sequence[Append]:
        each = zip(await self._reloaded(), end.shares, strict=True)
        return [
            Append.to(job, faults.abandon(job, start.call, cost, lines=len(start.lines)))
            for job, cost in each
        ]

    def _by_job(self, appends: Sequence[Append]) -> Iterator[tuple[Job, Append]]:
        return zip(self.batch.jobs, (one for one in appends if not one.is_guard), strict=True)

    async def _reloaded(self) -> list[Job]:
        return await self.runtime.log.jobs([job.id for job in self.batch.jobs])
