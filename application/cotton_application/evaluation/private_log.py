"""A log for an evaluation: its calls are recorded, and its lines stay in this process."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cotton_adapters.store import Append, Receipt, Store
from cotton_adapters.store.grouped import Log
from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_contracts.events.calls import CallSettled, CallStarted
from cotton_domain.audit.totals import Call

_LEDGER = (streams.call(""), streams.credential(""), streams.budget(""))


class PrivateLog(Log):
    """Only the ledger's streams reach the store. So no view, export, memory or webhook sees an
    evaluation's text, and no other worker takes its jobs, which end with this process."""

    def __init__(self, store: Store, calls: dict[str, Call]) -> None:
        super().__init__(store)
        self._held: dict[str, list[Event]] = defaultdict(list)
        self._calls = calls

    async def commit(self, *appends: Append) -> Receipt:
        if any(one.is_guard and len(self._held[one.stream]) != one.after for one in appends):
            return Receipt("conflict")
        recorded = [append for append in appends if append.stream.startswith(_LEDGER)]
        receipt = await super().commit(
            *(append._replace(events=list(map(_jobless, append.events))) for append in recorded)
        )
        if receipt.why is None:
            for append in appends:
                self._held[append.stream] += append.events
            for append in recorded:
                self._count(append.events[0])
        return receipt

    def _count(self, event: Event) -> None:
        if isinstance(event, CallStarted):
            self._calls[event.call] = Call(event)
        elif isinstance(event, CallSettled):
            self._calls[event.call].end = event

    def _read(self, asks: Sequence[Mapping[str, int]], _: bool) -> list[dict[str, list[Event]]]:
        return [{name: self._held[name][after:] for name, after in ask.items()} for ask in asks]


def _jobless(event: Event) -> Event:
    """A recorded call must not name jobs that the log does not have."""
    if isinstance(event, CallStarted):
        return event.model_copy(update={"purpose": f"eval_{event.purpose}", "lines": ()})
    if isinstance(event, CallSettled):
        return event.model_copy(update={"shares": ()})
    return event
