"""What a lead sees of a read-through: its drafts, and the lines that still depart from them."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest

from cotton_adapters.store import Store, retrying
from cotton_application import workspace
from cotton_application.reading.desk import StoredDesk
from cotton_contracts import streams
from cotton_contracts.api import reading as api
from cotton_contracts.reading import Pair
from cotton_contracts.values import GameContext
from cotton_domain.drafts import confirmed, key_of, source_of
from cotton_domain.layers import Owner
from cotton_domain.merging import merge_terms
from cotton_domain.reading.departures import Checker
from cotton_domain.reading.naming import excerpt
from cotton_domain.reading.script import Mentions, Row, conversations
from cotton_domain.reading.state import reading_of
from cotton_domain.workspace import Project
from cotton_projections import reading, views

_EXAMPLES = 2
_EXAMPLE_LENGTH = 110


def of_project(store: Store, project: Project) -> api.Drafts:
    briefing, locale = workspace.briefing(store, project), project.source_locale
    context, rows = briefing.context, list(StoredDesk(store).script(project))
    terms = [(source_of(term, locale), term) for term in briefing.glossary.terms if term.draft]
    mentions = Mentions(rows, (source for source, _ in terms), locale).rows
    pairs = conversations(rows, reading_of(store.read(streams.reading(project.id))).addressees)
    spoken = defaultdict(list)
    for row in rows:
        spoken[row.speaker].append(row)
    names = [
        api.DraftTerm(term=term, source=s, lines=len(mentions[s]), examples=_shown(mentions[s], s))
        for s, term in terms
    ]
    cards = [
        api.DraftCard(card=c, lines=len(spoken[c.name]), examples=_shown(spoken[c.name]))
        for c in context.characters
        if c.draft
    ]
    forms = [
        api.DraftAddress(address=entry, lines=len(said), examples=_shown(said))
        for entry in context.address
        if entry.draft and entry.locale in project.locales
        for said in [pairs.get(Pair(speaker=entry.speaker, addressee=entry.addressee or ""), [])]
    ]
    return api.Drafts(
        description=None if context.description else context.draft_description,
        terms=tuple(sorted(names, key=lambda each: (-each.lines, each.source))),
        characters=tuple(sorted(cards, key=lambda each: -each.lines)),
        address=tuple(sorted(forms, key=lambda each: -each.lines)),
    )


def _shown(rows: Sequence[Row], term: str = "") -> tuple[str, ...]:
    texts = dict.fromkeys(row.source for row in rows)
    best = nsmallest(_EXAMPLES, texts, key=lambda text: abs(len(text) - _EXAMPLE_LENGTH))
    return tuple(excerpt(text, term, _EXAMPLE_LENGTH) for text in best)


def decide(
    store: Store, project: Project, author: str, given: api.Confirmation, *, keep: bool
) -> api.DraftsLeft:
    """Confirms drafts, or with `keep` false discards them. Either way it is one commit."""
    owner, locale = Owner(project.workspace, project), project.source_locale
    terms = [confirmed(workspace.tidy(term)) for term in given.terms]
    said = GameContext(
        description=given.description,
        characters=tuple(map(confirmed, given.characters)),
        address=tuple(map(confirmed, given.address)),
    )

    def attempt() -> None:
        glossary, stored = (
            workspace.StoredGlossary(store, owner),
            workspace.StoredContext(store, owner),
        )
        if keep:
            after = merge_terms(glossary.info.terms, terms, locale)
            context = workspace.merged(stored.info.context, said)
        else:
            gone = {source_of(term, locale) for term in terms}
            after = [
                t for t in glossary.info.terms if not t.draft or source_of(t, locale) not in gone
            ]
            context = _without(stored.info.context, said)
        change = glossary.change(after, author)
        store.commit(*glossary.appends(change), *stored.appends(context, author))

    retrying(attempt)
    now = workspace.briefing(store, project)
    return api.DraftsLeft(
        terms=sum(term.draft for term in now.glossary.terms),
        characters=sum(card.draft for card in now.context.characters),
        address=sum(entry.draft for entry in now.context.address),
    )


def _without(context: GameContext, drafts: GameContext) -> GameContext:
    gone = {*map(key_of, drafts.characters), *map(key_of, drafts.address)}
    rest: dict[str, object] = {
        name: tuple(e for e in getattr(context, name) if not e.draft or key_of(e) not in gone)
        for name in ("characters", "address")
    }
    if drafts.description is not None:
        rest["draft_description"] = None
    return context.model_copy(update=rest)


def departures(store: Store, project: Project) -> api.Departures:
    """Among the lines that no person has written or approved, the commonest first."""
    views.catch_up(store, project=project.id)
    briefing, found = workspace.briefing(store, project), defaultdict(list)
    for locale in project.locales:
        checker = Checker(briefing, project.source_locale, locale)
        for line in reading.written(store, project.id, locale):
            for fault in checker.faults(line) if line.by_model else ():
                found[locale, fault.subject, fault.expected].append(line.job)
    items = (
        api.Departure(locale=locale, subject=subject, expected=expected, jobs=tuple(jobs))
        for (locale, subject, expected), jobs in found.items()
    )
    return api.Departures(items=tuple(sorted(items, key=lambda each: -len(each.jobs))))
