"""One process's queue for a credential's call slots.

The ledger enforces the limit for the whole cluster. This decides who asks next, and keeps the
waiting tasks from all asking at once.
"""

import asyncio
import heapq
import itertools

from cotton_contracts.messages import URGENT

ASK_AGAIN = 0.03
ASK_AGAIN_URGENTLY = 0.003
LONGEST_WAIT = 1.0
_SPACINGS = 0.002, 0.008
"""The least that is worth a timer, and about what the start and the end of a call take."""

Ticket = tuple[int, int]


class CallSlots:
    def __init__(self, limit: int) -> None:
        self._limit = self._room = limit
        self._held = 0
        self._waiting: list[tuple[Ticket, int, asyncio.Future[None]]] = []
        self._numbers = itertools.count()
        self._timer: asyncio.TimerHandle | None = None
        self._spacing = 0.0
        self._is_spacing = False

    def ticket(self, rank: int) -> Ticket:
        return rank, next(self._numbers)

    async def acquire(self, ticket: Ticket) -> None:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (ticket, next(self._numbers), turn))
        self._let_through()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release()
            raise

    def release(self) -> None:
        self._held -= 1
        self._let_through()

    def answered(self, seconds: float) -> None:
        """Calls that start together end together, and then wait for each other's commits.

        So slow ones start a little apart, by an eighth of the time that the limit leaves them.
        """
        least, most = _SPACINGS
        spacing = seconds / self._limit / 8
        self._spacing = min(spacing, most) if spacing >= least else 0

    def admitted(self) -> None:
        """The ledger had room, so it may have more."""
        self._room = min(self._room + 1, self._limit)
        self._let_through()

    def refused(self, ticket: Ticket, wait: float | None) -> None:
        """Release a slot that the ledger had no room for, and ask for no more for a while."""
        self._held -= 1
        self._room = self._held
        if self._timer:
            self._timer.cancel()
        seconds = wait or (ASK_AGAIN_URGENTLY if ticket[0] == URGENT else ASK_AGAIN)
        self._timer = asyncio.get_running_loop().call_later(
            min(seconds, LONGEST_WAIT), self.admitted
        )

    def _let_through(self) -> None:
        while self._waiting and self._held < self._room and not self._is_spacing:
            turn = heapq.heappop(self._waiting)[-1]
            if not turn.done():
                self._held += 1
                turn.set_result(None)
                if self._spacing:
                    self._is_spacing = True
                    asyncio.get_running_loop().call_later(self._spacing, self._spaced)

    def _spaced(self) -> None:
        self._is_spacing = False
        self._let_through()
