"""The store for asyncio: what many tasks ask at once goes in one round trip."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import structlog

from cotton_adapters.store.commits import Append, Receipt, serialise
from cotton_adapters.store.store import Store, jobs_in
from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_domain.errors import UnavailableError
from cotton_domain.job import Job

Ask = TypeVar("Ask")
Answer = TypeVar("Answer")

_GROUP = 128
_GATHER_SECONDS = 0.003
_JOBS_KEPT = 2048
_RETRY_SECONDS = 0.25
log = structlog.get_logger()


class Grouped(Generic[Ask, Answer]):
    """Runs a blocking function on all that piled up while it last ran.

    It waits out an absent database, and tells the function when it is a second try.
    """

    def __init__(self, run: Callable[[Sequence[Ask], bool], Sequence[Answer]]) -> None:
        self._run = run
        self._waiting: list[tuple[Ask, asyncio.Future[Answer]]] = []
        self._task: asyncio.Task[None] | None = None

    def __call__(self, ask: Ask) -> asyncio.Future[Answer]:
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((ask, future))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting[:_GROUP], self._waiting[_GROUP:]
            await self._answer(group)
            # Those who were answered often ask again at once. Under load a fuller group saves more
            # time than the wait takes.
            await asyncio.sleep(_GATHER_SECONDS if self._waiting else 0)

    async def _answer(
        self, group: list[tuple[Ask, asyncio.Future[Answer]]], again: bool = False
    ) -> None:
        while not all(future.done() for _, future in group):
            try:
                answers = await asyncio.to_thread(self._run, [ask for ask, _ in group], again)
            except UnavailableError as error:
                if not again:
                    log.warning("waiting for the database", cause=str(error))
                again = True
                await asyncio.sleep(_RETRY_SECONDS)
            except Exception as error:
                # One bad request must not fail the others.
                if len(group) > 1:
                    for one in group:
                        await self._answer([one], again)
                elif not group[0][1].done():
                    group[0][1].set_exception(error)
            else:
                for (_, future), answer in zip(group, answers, strict=True):
                    if not future.done():
                        future.set_result(answer)


class Log:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._append = Grouped[str, Receipt](lambda asks, again: store.append(asks, again=again))
        self.read_after = Grouped(self._read)
        self._kept: OrderedDict[str, Job] = OrderedDict()

    async def commit(self, *appends: Append) -> Receipt:
        lines = serialise(appends)
        return await self._append(lines) if lines else Receipt()

    async def commit_each(self, appends: Iterable[Append]) -> None:
        """Each by itself. A job that has moved on is dispatched again, so none is tried twice."""
        await asyncio.gather(*map(self.commit, appends))

    async def insist(
        self, append: Append, more: Callable[[bool], Awaitable[Sequence[Append]]]
    ) -> Sequence[Append]:
        """Commit it with `more`, which is asked again, with True, for as long as it conflicts.

        Returns those that were recorded with it.
        """
        others = await more(False)
        while (await self.commit(append, *others)).why:
            others = await more(True)
        return others

    async def jobs(self, ids: Iterable[str]) -> list[Job]:
        """Those that exist, in the order given."""
        return jobs_in(await self.read_after({streams.job(job): 0 for job in ids}))

    def keep(self, job: Job) -> None:
        """Hand a job, as the log has it now, to whoever takes its next step in this process."""
        self._kept[job.id] = job
        if len(self._kept) > _JOBS_KEPT:
            self._kept.popitem(last=False)

    async def jobs_at(self, versions: Mapping[str, int]) -> list[Job]:
        """Those that were last seen at these versions. Only a commit shows that they still are."""
        kept = (self._kept.pop(job, None) for job in versions)
        found = {job.id: job for job in kept if job and job.version == versions[job.id]}
        if others := [job for job in versions if job not in found]:
            found |= {job.id: job for job in await self.jobs(others)}
        return [found[n] for n, at in versions.items() if n in found and found[n].version == at]

    def _read(self, asks: Sequence[Mapping[str, int]], _: bool) -> list[dict[str, list[Event]]]:
        lowest: dict[str, int] = {}
        for ask in asks:
            for stream, after in ask.items():
                lowest[stream] = min(after, lowest.get(stream, after))
        found = self.store.read_after(lowest)
        return [
            {stream: found[stream][after - lowest[stream] :] for stream, after in ask.items()}
            for ask in asks
        ]
