"""An operator's word that the cause of a stop is mended."""

from collections.abc import Iterator, Sequence

from cotton_adapters import heartbeats, ledger
from cotton_adapters.settings import Settings
from cotton_adapters.store import Append, Store, retrying
from cotton_application import models
from cotton_contracts import streams
from cotton_contracts.api.operations import Resumed
from cotton_contracts.events.calls import CredentialResumed
from cotton_contracts.events.projects import BudgetSet
from cotton_domain.access import Caller
from cotton_domain.job import faults
from cotton_domain.routing import choices
from cotton_projections import catalogue, usage, views, work


def resume(store: Store, settings: Settings, caller: Caller) -> Resumed:
    """Another workspace's jobs stay halted, even on a key that both use."""
    views.catch_up(store)
    own = catalogue.names(store, caller.workspace)
    # Credentials first: from then on no job can be halted for them, so none is missed below.
    stopped = stopped_credentials(store, settings, caller.workspace, list(own))
    lifted = [name for name in stopped if _lift(store, name, caller.name)]
    views.catch_up(store)
    halted = work.halted(store, list(own))
    jobs = store.change_jobs(halted, lambda job: faults.resume(job, caller.name))
    projects = [name for project, name in own.items() if _unpark(store, project, caller.name)]
    views.catch_up(store)
    return Resumed(credentials=tuple(lifted), jobs=jobs, projects=tuple(projects))


def stopped_credentials(
    store: Store, settings: Settings, workspace: str, projects: Sequence[str]
) -> list[str]:
    """The halted and parked ones that the workspace has called on, or waits for."""
    stopped = [name for name, one in ledger.credentials(store).items() if one.halted or one.parked]
    if not stopped:
        return []
    awaited = set(_awaited(store, settings, projects))
    return [name for name in stopped if name in awaited or usage.concerns(store, workspace, name)]


def _awaited(store: Store, settings: Settings, projects: Sequence[str]) -> Iterator[str]:
    first = [one for project in projects if (one := usage.a_halted_job(store, project))]
    for job in store.jobs(first) if first else ():
        if job.run.halted and job.run.halted.credential:
            yield job.run.halted.credential
    workers = heartbeats.alive(store, settings.lease_seconds)
    busy = {one: its.kind for one, its in work.busy_projects(store).items() if one in projects}
    for routing in models.routings(store, busy).values():
        for stage, locale, _ in choices(routing.models):
            if route := routing.route(workers, stage, locale):
                yield route.credential


def _lift(store: Store, name: str, author: str) -> bool:
    stream = streams.credential(name)

    def attempt() -> bool:
        version = len(store.read(stream))
        state = ledger.credentials(store)[name]
        if not state.halted and not state.parked:
            return False
        resumed = CredentialResumed(credential=name, author=author)
        store.commit(Append(stream, version, [resumed]))
        return True

    return retrying(attempt)


def _unpark(store: Store, project: str, author: str) -> bool:
    """If the budget was set meanwhile, that stands, and has let the project go on."""
    version = len(store.read(streams.budget(project)))
    state = ledger.budgets(store, [project])[project]
    if state.parked != "overrun":
        return False
    same = BudgetSet(project=project, limit=state.budget, author=author)
    return store.try_commit(Append(streams.budget(project), version, [same])).why is None
