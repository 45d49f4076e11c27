"""Moving a workspace's projects to another model in one step."""

from cotton_adapters.store import Append, retrying
from cotton_application import models, projects
from cotton_application.session import Session
from cotton_contracts.models import ModelMove, ModelsChanged
from cotton_domain.routing import differences
from cotton_projections import views


def move_models(session: Session, move: ModelMove) -> ModelsChanged:
    store, caller = session.store, session.caller
    caller.require_workspace()
    usual = models.of_deployment(store, session.settings, "real")

    def attempt() -> ModelsChanged:
        views.catch_up(store)
        real = [one for one in projects.of_workspace(store, caller.workspace) if one.kind == "real"]
        routings = models.routings(store, {one.id: one.kind for one in real})
        appends: list[Append] = []
        changes = {}
        for project in real:
            before = routings[project.id]
            after = models.moved(before, move, usual)
            appends += models.appends(before, after, caller.name)
            if said := tuple(differences(before, after)):
                changes[project.name] = said
        if appends:
            store.commit(*appends)
        return ModelsChanged(changes=changes)

    return retrying(attempt)
