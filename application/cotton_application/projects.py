"""Finding a project, and the events that make and configure one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from cotton_adapters import ledger
from cotton_adapters.settings import Settings
from cotton_adapters.store import Append, Store
from cotton_application import models
from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_contracts.events.projects import (
    BudgetSet,
    NameAssigned,
    ProjectConfigured,
    ProjectCreated,
)
from cotton_contracts.values import Nanos, ProjectKind
from cotton_domain import locales
from cotton_domain.access import Caller
from cotton_domain.errors import ForbiddenError, InputError, NotFoundError
from cotton_domain.markup.patterns import validate_patterns
from cotton_domain.targets import check_added
from cotton_domain.workspace import Project, project_of
from cotton_formats.document import same_locale
from cotton_projections import catalogue

LONGEST_NAME = 100
MOST_LOCALES = 200


def id_of(store: Store, workspace: str, name: str) -> str:
    """That of the project which has the name, or else that which a new one would get."""
    for event in reversed(store.read(streams.name(workspace, name))):
        if isinstance(event, NameAssigned):
            return event.project
    return streams.project_id(workspace, name)


@contextmanager
def locked(store: Store, workspace: str, *names: str) -> Iterator[None]:
    """One change of a project at a time. A new file and a new locale share no stream, for one."""
    with store.database.connect() as lock, store.database.reachable():
        for key in sorted({streams.project_id(workspace, name) for name in names}):
            lock.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", (key,))
        yield


def look_up(store: Store, workspace: str, name: str) -> Project | None:
    history = store.read(streams.project(id_of(store, workspace, name)))
    return project_of(history) if history else None


def find(store: Store, workspace: str, name: str) -> Project:
    if project := look_up(store, workspace, name):
        return project
    raise NotFoundError(f"there is no project named {name[:LONGEST_NAME]!r}")


def of_workspace(store: Store, workspace: str) -> list[Project]:
    histories = store.read_after({streams.project(p): 0 for p in catalogue.names(store, workspace)})
    return [project_of(history) for history in histories.values()]


def require_own(store: Store, caller: Caller, name: str) -> None:
    """For what would make the project if it did not exist."""
    if caller.projects and not caller.sees(id_of(store, caller.workspace, name)):
        raise ForbiddenError(f"this token is not for a project named {name[:LONGEST_NAME]!r}")


def found_or_new(
    store: Store,
    settings: Settings,
    caller: Caller,
    name: str,
    source_locale: str | None,
    kind: ProjectKind | None,
) -> Project:
    """A project that is not in the log yet has version 0."""
    source_locale = source_locale and locales.normalize(source_locale)
    require_own(store, caller, name)
    project = look_up(store, caller.workspace, name)
    if project is None:
        check_name(name)
        id_ = id_of(store, caller.workspace, name)
        kind = kind or models.usual_kind(store, settings)
        return Project(id_, caller.workspace, name, source_locale or "en", kind, version=0)
    if source_locale and not same_locale(source_locale, project.source_locale):
        raise InputError(
            f"project {name!r} is translated from {project.source_locale}, not {source_locale}: "
            f"give --from {project.source_locale}, or another --project"
        )
    if kind and kind != project.kind:
        raise InputError(
            f"project {name!r} holds {project.kind} translations, which must not be mixed with "
            f"{kind} ones: give another --project"
        )
    return project


def check_name(name: str) -> None:
    plain = name.isprintable() and name == name.strip() and not {"/", "\\"} & set(name)
    if not plain or not name.strip(".") or len(name) > LONGEST_NAME:
        raise InputError(
            f"{name[:LONGEST_NAME]!r} cannot name a project: use up to {LONGEST_NAME} characters, "
            "with no slash and no space at either end"
        )


def configured(
    project: Project, targets: Sequence[str], pivot: bool | None, patterns: Sequence[str] | None
) -> Project:
    wanted = tuple(dict.fromkeys(map(locales.normalize, targets)))
    if len(wanted) > MOST_LOCALES:
        raise InputError(f"{len(wanted)} locales are over the limit of {MOST_LOCALES}")
    for locale in wanted:
        if same_locale(locale, project.source_locale):
            raise InputError(
                f"{locale} is the source locale, so it cannot be a target: "
                "leave it out, or name the files' language with --from"
            )
    check_added(wanted, project.locales)
    validate_patterns(patterns or ())
    return replace(
        project,
        locales=wanted,
        pivot=project.pivot if pivot is None else pivot,
        patterns=project.patterns if patterns is None else tuple(patterns),
    )


def project_appends(before: Project, after: Project, author: str) -> Iterator[Append]:
    events: list[Event] = []
    if not before.version:
        events.append(
            ProjectCreated(
                project=after.id,
                workspace=after.workspace,
                name=after.name,
                source_locale=after.source_locale,
                kind=after.kind,
                inherits=after.inherits,
                author=author,
            )
        )
    if after != before:
        events.append(
            ProjectConfigured(
                project=after.id,
                locales=after.locales,
                pivot=after.pivot,
                patterns=after.patterns,
                author=author,
            )
        )
    if events:
        yield Append(streams.project(after.id), before.version, events)


def budget_appends(
    project: Project, money: ledger.BudgetState, limit: Nanos | None, stated: bool, author: str
) -> Iterator[Append]:
    """A parked project tries again. After an overrun, only when its budget is stated anew."""
    if limit != money.budget or (money.parked and (stated or money.parked != "overrun")):
        event = BudgetSet(project=project.id, limit=limit, author=author)
        yield Append(streams.budget(project.id), None, [event])
