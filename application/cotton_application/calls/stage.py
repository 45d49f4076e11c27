"""One stage's work on a message of jobs, wherever the message came from."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, Protocol

import structlog

from cotton_adapters.call_slots import Ticket
from cotton_adapters.runtime import Runtime
from cotton_adapters.store import Append
from cotton_application.calls.batches import Planner, send_batch
from cotton_application.calls.router import Routed
from cotton_contracts import streams
from cotton_contracts.events.operations import MessageSetAside
from cotton_contracts.messages import WorkMessage
from cotton_contracts.values import Stage
from cotton_domain.errors import UnavailableError
from cotton_domain.job import Job, faults, turns

log = structlog.get_logger()


class Delivery(NamedTuple):
    """Where a message came from."""

    subject: str
    keep: Callable[[], Awaitable[None]]
    """Says that it is still being worked on."""
    ack: Callable[[], Awaitable[None]]
    """Says that its last call is in the log, which takes over from here."""


NO_BROKER = Delivery("", keep=lambda: asyncio.sleep(0), ack=lambda: asyncio.sleep(0))


class Routes(Protocol):
    async def find(self, project: str, locale: str | None) -> Routed | None: ...

    def forget(self, project: str) -> None: ...


class StageWork:
    def __init__(self, runtime: Runtime, stage: Stage, plan: Planner, router: Routes) -> None:
        self._runtime = runtime
        self._log = runtime.log
        self._stage = stage
        self._plan = plan
        self._router = router

    async def run(self, message: WorkMessage, delivery: Delivery) -> None:
        try:
            await self._work(message, delivery)
        except UnavailableError as error:
            log.info("a message is left to the dispatcher", cause=str(error))
        except Exception as error:
            log.exception("a message failed", jobs=list(message.jobs))
            await self._isolate(message, delivery, f"Cotton failed on it: {error!r}"[:500])

    async def _runnable(self, message: WorkMessage) -> list[Job]:
        jobs = await self._log.jobs_at(message.jobs)
        return [job for job in jobs if turns.can_enter(job, self._stage, self._runtime.rules)]

    async def _work(self, message: WorkMessage, delivery: Delivery) -> None:
        """Jobs that it leaves as they were are dispatched again."""
        ticket: Ticket | None = None
        while not self._runtime.stopping.is_set() and (jobs := await self._runnable(message)):
            project = jobs[0].project
            if not (routed := await self._router.find(project, jobs[0].locale)):
                return
            if (old := routed.halt) and old.halted:
                halt = old.halted, old.halt_detail, old.name, old.epoch
                await self._log.commit(*(Append.to(job, faults.halt(job, *halt)) for job in jobs))
                return
            ticket = ticket or routed.calls.slots.ticket(message.rank)
            plan = await self._plan(jobs)
            await self._log.commit_each(plan.decided)
            for batch in plan.batches:
                entered = delivery.ack if batch is plan.batches[-1] else delivery.keep
                if not await send_batch(
                    self._runtime, routed.calls, batch, ticket, entered, routed.models_version
                ):
                    self._router.forget(project)
                    break
            else:
                return

    async def _isolate(self, message: WorkMessage, delivery: Delivery, detail: str) -> None:
        """Halve a batch that fails until the line at fault is alone, and give that to a person."""
        try:
            jobs = await self._runnable(message)
        except Exception:
            await self.set_aside(delivery, detail)
            return
        if len(jobs) > 1:
            smaller = [Append.to(job, faults.split(job, len(jobs), "error")) for job in jobs]
            await self._log.commit_each(smaller)
        elif jobs:
            await self.set_aside(delivery, detail, jobs)

    async def set_aside(self, delivery: Delivery, detail: str, jobs: Sequence[Job] = ()) -> None:
        ids = tuple(job.id for job in jobs)
        log.warning("a message was set aside", detail=detail, jobs=ids)
        event = MessageSetAside(subject=delivery.subject, detail=detail, jobs=ids)
        await self._log.commit(
            Append(streams.OPERATIONS, None, [event]),
            *(Append.to(job, faults.set_aside(job, detail)) for job in jobs),
        )
