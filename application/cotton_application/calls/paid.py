"""The one path of a paid call: admitted and logged, then sent, then settled."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Generic

import structlog

from cotton_adapters import credentials, telemetry
from cotton_adapters.call_slots import CallSlots, Ticket
from cotton_adapters.model.calls import CallResult, PreparedCall
from cotton_adapters.runtime import Runtime
from cotton_adapters.store import Append, Receipt
from cotton_application.calls.kind import Answer, Kind, Question
from cotton_application.calls.model import Model, Reply, plan_of
from cotton_contracts import streams
from cotton_contracts.events import Event, now
from cotton_contracts.events.calls import (
    CallLine,
    CallSettled,
    CallStarted,
    CredentialHalted,
    CredentialParked,
    CredentialSlowed,
)
from cotton_contracts.messages import FRESH, STARTED
from cotton_domain import budget
from cotton_domain.backoff import Health, Pause, backoff
from cotton_domain.money import shares
from cotton_domain.refusals import Refusals

PROBE = "probe"
"""The purpose of a call that goes out even on a stopped credential, and stops nothing."""
_DEADLINE_MARGIN = timedelta(seconds=60)
_WAIT_FOR_MONEY = 0.1
log = structlog.get_logger()


@dataclass(frozen=True, kw_only=True)
class PaidCall(Generic[Question, Answer]):
    """What is asked, and whose budget pays. A subclass records its own events with the call's."""

    kind: Kind[Question, Answer]
    question: Question
    purpose: str | None = None
    """What the audit calls it, if not by its kind's name."""
    workspace: str | None = None
    project: str | None = None
    locale: str | None = None
    lines: tuple[CallLine, ...] = ()
    """The jobs that share its cost."""
    models_version: int | None = None
    """Of the project's choice that sends it here. A later one refuses it as a conflict."""
    roomy: bool = False
    """Raises the output cap, after a reply was cut off."""
    divisible: bool = False
    """A part of it may fit a budget that the whole does not, so a refusal parks no project."""
    failed_before: bool = False
    """So another failure says little about the endpoint."""

    async def is_current(self) -> bool:
        """Whether its question still holds, after the wait for a slot."""
        return True

    def entries(self, start: CallStarted) -> Sequence[Append]:
        """Recorded with the call's start. A conflict here refuses the call."""
        return ()

    async def admitted(self, entries: Sequence[Append]) -> None:
        """Its start is recorded, and it is about to be sent."""

    async def results(
        self, start: CallStarted, end: CallSettled, reply: Reply[Answer], again: bool
    ) -> Sequence[Append]:
        """Recorded with the call's end. After a conflict it is asked `again`."""
        return ()

    def recorded(self, results: Sequence[Append]) -> None:
        """Its end is in the log, with these."""

    async def abandoned(self, start: CallStarted, end: CallSettled) -> Sequence[Append]:
        """Recorded with the call's end if its results cannot be."""
        return ()


@dataclass(frozen=True)
class Unsent:
    refusal: Receipt | None
    """The ledger's. None: this process is stopping."""


class PaidCalls:
    """`worker` must have a heartbeat, or the sweeper gives its calls up."""

    def __init__(self, runtime: Runtime, model: Model, worker: str) -> None:
        self._runtime = runtime
        self._log = runtime.log
        self._model = model
        self._worker = worker
        self.health = Health()
        self._refusals = Refusals()
        self._under_way: set[asyncio.Future[None]] = set()
        self.slots = runtime.call_slots.setdefault(
            self.credential, CallSlots(runtime.settings.concurrency)
        )

    @property
    def credential(self) -> str:
        return credentials.current(self._model.endpoint)

    async def ask(self, call: PaidCall[Question, Answer]) -> Reply[Answer] | Unsent:
        """For work that no dispatcher sends again: repeats a call while that may help."""
        failures = 0
        while not isinstance(reply := await self.send(call), Unsent):
            outcome = reply.result.outcome
            if outcome == "cut_off" and not call.roomy:
                call = replace(call, roomy=True)
            elif outcome in ("transport", "rate_limited"):
                failures += 1
                if failures >= self._runtime.rules.max_attempts:
                    break
                await self._runtime.pause(backoff(failures))
            elif not reply.result.again:
                break
        return reply

    async def send(
        self, call: PaidCall[Question, Answer], ticket: Ticket | None = None
    ) -> Reply[Answer] | Unsent:
        """At most one request. It waits for a slot, a pause and money that others have reserved."""
        ticket = ticket or self.slots.ticket(STARTED)
        prepare = partial(self._model.prepare, call.kind, call.question, roomy=call.roomy)
        prepared = prepare()
        while True:
            await self.slots.acquire(ticket)
            if self._runtime.stopping.is_set():
                self.slots.release()
                return Unsent(None)
            try:
                if not await call.is_current():
                    self.slots.release()
                    return Unsent(Receipt("conflict"))
                if not self._model.gateway.is_current(prepared):
                    prepared = prepare()
                start = self._started(call, prepared, fresh=ticket[0] == FRESH)
                entries = call.entries(start)
                opening = Append(streams.call(start.call), 0, [start])
                receipt = await self._log.commit(opening, *entries)
                if receipt.why is None:
                    self.slots.admitted()
                    await call.admitted(entries)
                    reply = await self._exchange(call, prepared, start, receipt.epoch or 0)
                    self.slots.release()
                    return reply
            except BaseException:
                self.slots.release()
                raise
            if receipt.why == "busy":
                self.slots.refused(ticket, receipt.wait)
                continue
            self.slots.release()
            if receipt.why in ("reserved", "short") and prepared.guessed:
                prepared = prepare(lean=True)
                continue
            if receipt.why == "reserved":
                await asyncio.sleep(_WAIT_FOR_MONEY)
                continue
            if receipt.why == "unpriced" or (receipt.why == "short" and not call.divisible):
                parked = budget.park(start, receipt.limit or 0)
                await self._log.commit(Append(streams.budget(parked.project), None, [parked]))
            return Unsent(receipt)

    def _started(
        self, call: PaidCall[Question, Answer], prepared: PreparedCall, *, fresh: bool
    ) -> CallStarted:
        endpoint = self._model.endpoint
        planned = plan_of(call.kind, call.question, prepared)
        return CallStarted(
            call=secrets.token_hex(10),
            purpose=call.purpose or call.kind.name,
            credential=self.credential,
            model=endpoint.model,
            prompt_version=self._model.prompt_version(call.kind),
            worker=self._worker,
            deadline=now() + timedelta(seconds=endpoint.seconds) + _DEADLINE_MARGIN,
            concurrency=self._runtime.settings.concurrency,
            max_output_tokens=prepared.max_output_tokens,
            price=prepared.price,
            reserve=prepared.reserve,
            headroom=budget.headroom(prepared.reserve, fresh=fresh, guessed=prepared.guessed),
            workspace=call.workspace,
            project=call.project,
            locale=call.locale,
            lines=call.lines,
            route=endpoint.route,
            models_version=call.models_version,
            reasoning_effort=endpoint.reasoning_effort,
            prompt_bytes=planned.prompt_bytes,
            reply_guess=round(planned.reply_guess),
        )

    async def _exchange(
        self,
        call: PaidCall[Question, Answer],
        prepared: PreparedCall,
        start: CallStarted,
        epoch: int,
    ) -> Reply[Answer]:
        result = await self._request(prepared, start)
        if result.unexplained and start.purpose != PROBE:
            result = await self._explained(call, prepared, start, result)
        reply = self._model.read(call.kind, call.question, result)
        end = _settled(start, reply.result)
        ids = [line.job for line in start.lines]
        log.info("call ended", call=start.call, jobs=ids, outcome=end.outcome, detail=end.detail)
        telemetry.call_ended(start, end)
        if start.purpose != PROBE:
            # What stops or slows the others is recorded before this call's slot is free.
            pause = self.health.observe(
                end.outcome,
                start.time,
                end.time,
                retry_after=result.retry_after,
                failed_before=call.failed_before,
            )
            await self._log.commit_each(_consequences(start, end, pause, epoch, result.again))
        closing = Append(streams.call(end.call), None, [end])
        try:
            results = await self._log.insist(closing, partial(call.results, start, end, reply))
        except Exception:
            log.exception("a reply could not be recorded", call=start.call)
            await self._log.insist(closing, lambda _: call.abandoned(start, end))
        else:
            call.recorded(results)
        return reply

    async def _request(self, prepared: PreparedCall, start: CallStarted) -> CallResult:
        returned = asyncio.get_running_loop().create_future()
        self._under_way.add(returned)
        try:
            result = await self._model.gateway.send(prepared, start.call)
        finally:
            self._under_way.remove(returned)
            returned.set_result(None)
        if result.outcome in ("ok", "cut_off"):
            self._refusals.answered()
            self.slots.answered((result.latency_ms or 0) / 1000)
        return result

    async def _explained(
        self,
        call: PaidCall[Question, Answer],
        prepared: PreparedCall,
        start: CallStarted,
        result: CallResult,
    ) -> CallResult:
        """A refusal with no known cause is its text's fault if other calls pass."""
        lines = [line.job for line in call.lines] or [streams.digest(prepared.chat.user)]
        self._refusals.refused(lines)
        if self._under_way and self._refusals.blame(lines) != "lines":
            # A refusal comes back much sooner than an answer.
            left = start.deadline - _DEADLINE_MARGIN - now()
            await asyncio.wait(set(self._under_way), timeout=left.total_seconds())
        blamed = self._refusals.blame(lines)
        if blamed == "lines":
            said = (result.detail or "").rpartition("; check ")[0]
            return replace(result, outcome="filtered", detail=f"{said}, although others pass")
        return replace(result, again=blamed is None)


def _settled(start: CallStarted, result: CallResult) -> CallSettled:
    cost = None if result.in_doubt else result.cost
    charged = (start.reserve if result.in_doubt else cost) or 0
    return CallSettled(
        call=start.call,
        outcome=result.outcome,
        usage=result.usage,
        cost=cost,
        cost_reported=result.cost_reported,
        in_doubt=result.in_doubt,
        shares=tuple(shares(charged, [line.weight for line in start.lines])),
        overrun=max(0, charged - start.reserve) if start.reserve is not None else 0,
        latency_ms=result.latency_ms,
        http_status=result.http_status,
        response_model=result.response_model,
        service_tier=result.service_tier,
        detail=result.detail,
    )


def _consequences(
    start: CallStarted, end: CallSettled, pause: Pause | None, epoch: int, again: bool
) -> list[Append]:
    """What a call's end means for every other call on its credential and its budget."""
    name = start.credential
    event: Event | None = None
    if pause:
        event = CredentialSlowed(credential=name, cause=pause.cause, seconds=pause.seconds)
    elif end.outcome == "quota" or end.outcome == "auth":
        event = CredentialHalted(credential=name, epoch=epoch, cause=end.outcome, detail=end.detail)
    elif end.outcome == "config" and not again:
        detail = end.detail or "the provider refused a setting"
        event = CredentialParked(credential=name, epoch=epoch, detail=detail, route=start.route)
    appends = [Append(streams.credential(name), None, [event])] if event else []
    if parked := budget.park_for_overrun(start, end):
        appends.append(Append(streams.budget(parked.project), None, [parked]))
    return appends
