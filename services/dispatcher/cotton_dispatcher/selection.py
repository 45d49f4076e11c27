"""Chooses the next messages: a person's requests first, then projects in fair shares."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import count

from cotton_adapters import ledger
from cotton_adapters.store import Store
from cotton_application import pausing
from cotton_contracts.messages import FRESH, STARTED, URGENT, WorkerProfile, WorkMessage
from cotton_dispatcher.routes import Part, Routes
from cotton_domain import budget, dispatch
from cotton_domain.dispatch import Standing
from cotton_projections import work

_CALLS_AHEAD = 32


class Selector:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._served: dict[str, int] = {}
        self._clock = count(1)

    def select(self, routes: Routes, waiting: Mapping[str, int]) -> list[tuple[str, WorkMessage]]:
        """`waiting` is how many messages each lane holds now."""
        doubted = pausing.stop_failing(self._store)
        projects = work.busy_projects(self._store)
        self._served = {project: self._served.get(project, 0) for project in projects}
        if not projects:
            return []
        money = ledger.budgets(self._store, list(projects))
        queue = sorted((p for p in projects if not money[p].parked), key=self._served.__getitem__)
        parts = routes.of({project: busy.kind for project, busy in projects.items()})
        queue = [project for project in queue if parts[project]]
        room = self._room(routes.lanes, waiting)
        chosen = []
        for served, project in enumerate(queue):
            has_budget = money[project].budget is not None
            standing = Standing(projects[project].working, has_budget, project in doubted)
            for part in parts[project]:
                worker = part.worker
                sharers = 1 if worker.project else len(queue) - served
                share = max(0, -(-room[_window(worker)] // sharers))
                if standing.is_doubted and worker.stage == "translate":
                    # One batch of second turns tells whether the others are worth paying for.
                    share = min(share, not work.is_retrying(self._store, project))
                for message in self._messages(project, part, share, money[project], standing):
                    chosen.append((worker.lane, message))
                    room[_window(worker)] -= 1
                    self._served[project] = next(self._clock)
        return chosen

    def _room(
        self, lanes: Mapping[str, WorkerProfile], waiting: Mapping[str, int]
    ) -> dict[tuple[str, str], int]:
        # A message counts until the views show what came of it. Otherwise quick workers would
        # run ahead of the views, and a person's request would wait behind their events.
        unseen = work.queued_messages(self._store)
        held = Counter[tuple[str, str]]()
        for lane, worker in lanes.items():
            held[_window(worker)] += max(waiting[lane], unseen.get(lane, 0))
        return {_window(w): dispatch.room(w.concurrency, held[_window(w)]) for w in lanes.values()}

    def _messages(
        self, project: str, part: Part, share: int, money: ledger.BudgetState, standing: Standing
    ) -> Iterator[WorkMessage]:
        worker, new_lines = part.worker, None
        if share and money.budget is not None and worker.stage == "translate":
            left = money.budget - money.settled - money.in_doubt
            under_way = work.under_way(self._store, project)
            new_lines = budget.new_lines_allowed(left, money.line_reserve, under_way)
            if under_way and new_lines is not None and new_lines < worker.batch_lines:
                new_lines = 0
        rank = URGENT if not share else STARTED if new_lines == 0 else FRESH
        for message in self._packed(project, part, rank, share, standing.patient_ranks):
            if message.rank != URGENT and share <= 0:
                return
            if message.rank == FRESH and new_lines is not None:
                if new_lines <= 0:
                    continue
                new_lines -= len(message.jobs)
            share -= 1
            yield standing.ranked(message, worker)

    def _packed(
        self, project: str, part: Part, up_to_rank: int, share: int, patient: Container[int]
    ) -> Iterator[WorkMessage]:
        """It reads past its share, to see where a scene ends and what could fill a call."""
        size = part.worker.batch_lines
        limit = (share + _CALLS_AHEAD) * size
        waiting = work.runnable(
            self._store,
            project,
            part.worker.stage,
            up_to_rank=up_to_rank,
            max_attempts=part.worker.max_attempts,
            limit=limit,
            locale=part.locale,
            not_in=part.exceptions,
        )
        return dispatch.batches(waiting, size, more=len(waiting) == limit, patient=patient)


def _window(worker: WorkerProfile) -> tuple[str, str]:
    """Lanes that share their workers' call slots share a window."""
    return worker.project or worker.kind, worker.credentials[worker.model.endpoint or ""]
