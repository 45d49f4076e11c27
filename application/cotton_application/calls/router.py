"""Finds the model that a project names, among the endpoints where this worker has a key."""

import asyncio
from dataclasses import dataclass, replace

from cotton_adapters import credentials, ledger
from cotton_adapters.runtime import Runtime
from cotton_adapters.settings import as_chosen
from cotton_application import models
from cotton_application.calls.model import Model
from cotton_application.calls.paid import PaidCalls
from cotton_contracts import streams
from cotton_contracts.events import now
from cotton_contracts.messages import WorkerProfile
from cotton_contracts.values import Stage
from cotton_domain.routing import Route, Routing
from cotton_projections import usage


@dataclass(frozen=True)
class Routed:
    calls: PaidCalls
    models_version: int | None
    """For the call, which the ledger refuses if the project has chosen again."""
    halt: ledger.CredentialState | None
    """From before credentials were named by their key. No call may go out while it stands."""


class Router:
    def __init__(self, runtime: Runtime, stage: Stage, worker: str, project: str | None) -> None:
        """Raises InputError for a setting that keeps a worker from starting."""
        settings = runtime.settings
        self._runtime = runtime
        self._worker = worker
        self._own = settings.endpoint(stage)
        self._accounts = settings.accounts(stage)
        model = settings.choice(stage)
        keys = (one.api_key_file or one.credential for one in self._accounts.values())
        alike = streams.digest(model.model, *self._accounts, *keys)[:8]
        self._profile = WorkerProfile(
            stage=stage,
            kind=settings.kind,
            project=project,
            lane=f"{stage}_{project or settings.kind}_{alike}",
            model=model,
            credentials={},
            started=now(),
            concurrency=settings.concurrency,
            batch_lines=settings.batch_lines,
            max_attempts=settings.max_attempts,
        )
        self._routings: dict[str, Routing] = {}
        self._calls: dict[str, PaidCalls] = {}
        self._models: list[Model] = []
        self._reading = asyncio.Lock()
        self._opening = asyncio.Lock()

    def profile(self) -> WorkerProfile:
        held = {place: credentials.current(one) for place, one in self._accounts.items()}
        if held != self._profile.credentials:
            self._profile = self._profile.model_copy(update={"credentials": held})
        return self._profile

    async def open(self) -> None:
        await self._calls_on(Route(self._profile, self._profile.model, self._own.credential))

    async def close(self) -> None:
        for model in self._models:
            await model.gateway.close()

    async def find(self, project: str, locale: str | None) -> Routed | None:
        """None if this worker may not take the project's lines in this locale."""
        profile = self.profile()
        async with self._reading:
            routing, halt = self._routings.get(project), None
            route = routing and routing.through(profile, locale)
            if not routing or not route:
                routing, halt = await self._read(project)
                route = routing.through(profile, locale)
        return Routed(await self._calls_on(route), routing.version, halt) if route else None

    def forget(self, project: str) -> None:
        """After a conflict, which a new choice of models may have caused."""
        self._routings.pop(project, None)

    async def _read(self, project: str) -> tuple[Routing, ledger.CredentialState | None]:
        store = self._runtime.store

        def read() -> tuple[Routing, ledger.CredentialState | None]:
            old = filter(None, map(ledger.credentials(store).get, credentials.BY_ROLE))
            halts = (
                one for one in old if one.halted and usage.has_used(store, [project], one.name)
            )
            return models.routing(store, project, self._profile.kind), next(halts, None)

        routing, halt = await asyncio.to_thread(read)
        self.forget(project)
        if not halt:
            self._routings[project] = routing
        return routing, halt

    async def _calls_on(self, route: Route) -> PaidCalls:
        name = route.id
        async with self._opening:
            if name not in self._calls:
                endpoint = self._own
                if route.choice != self._profile.model:
                    endpoint = as_chosen(self._accounts[route.choice.endpoint or ""], route.choice)
                model = await asyncio.to_thread(Model, replace(endpoint, route=name))
                self._models.append(model)
                await model.gateway.open()
                self._calls[name] = PaidCalls(self._runtime, model, self._worker)
        return self._calls[name]
