"""What the calls cost, from the log or from a dump of it."""

from collections.abc import Iterable

from cotton_adapters.store import Store
from cotton_application.event_dump import Dump
from cotton_domain.audit.replay import EVENTS, Answer, Question, audit
from cotton_domain.errors import NotFoundError


def ask_store(store: Store, question: Question, as_of: int | None = None) -> tuple[Answer, int]:
    """The answer, and the position that it holds for."""
    until = store.head() if as_of is None else min(as_of, store.head())
    events = store.events(until=until, topics=[kind.topic for kind in EVENTS])
    return _checked(question, audit(events, question)), until


def ask_dump(
    name: str, lines: Iterable[bytes], question: Question, as_of: int | None
) -> tuple[Answer, int]:
    events = Dump(name, lines, EVENTS, as_of)
    return _checked(question, audit(events, question)), events.position


def _checked(question: Question, answer: Answer) -> Answer:
    """A misspelt name must not look like a project that cost nothing."""
    if answer.groups or question.workspace is None:
        return answer
    known = [one.name for one in answer.projects.values() if one.workspace == question.workspace]
    if not known:
        raise NotFoundError(f"the log has no project in the workspace {question.workspace!r}")
    if question.project and question.project not in known:
        raise NotFoundError(
            f"there is no project {question.project!r}; there are: {', '.join(sorted(known)[:20])}"
        )
    return answer
