"""Glossaries, contexts and verdict rules: reading them, and the events that change them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cotton_adapters.store import Append, Store, retrying
from cotton_application.sheets import CAST, GLOSSARY, Sheets
from cotton_contracts import streams
from cotton_contracts.api.projects import ImportOptions
from cotton_contracts.api.workspace import ContextChange, ContextInfo, GlossaryInfo
from cotton_contracts.events import Event
from cotton_contracts.events.workspaces import ContextSet, GlossaryChanged, RulesSet
from cotton_contracts.values import GameContext, Term, Value, VerdictRules
from cotton_domain import drafts, locales
from cotton_domain.briefing import Briefing
from cotton_domain.edits import edit_context
from cotton_domain.errors import ConflictError, InputError
from cotton_domain.glossary.identity import identified, identity
from cotton_domain.layers import Layers, Owner, streams_of
from cotton_domain.merging import merge_context, merge_rules, merge_terms
from cotton_domain.rules import Rules
from cotton_domain.workspace import Project, context_of, rules_of, terms_of
from cotton_formats.characters import read_characters
from cotton_formats.document import SourceFile
from cotton_formats.glossaries import read_glossary
from cotton_projections import inheritance

LONGEST_GUIDE = 20_000
"""Characters in the description or a style guide, which go with every call."""
LONGEST_ENTRY = 20_000
"""Characters in one term, card or form of address."""


def briefing(store: Store, project: Project, pending: Iterable[Append] = ()) -> Briefing:
    """A project's effective terms, context and rules, as they are once `pending` is recorded."""
    histories = store.read_after(dict.fromkeys(streams_of(project), 0))
    for append in pending:
        if append.stream in histories:
            histories[append.stream] += append.events
    return Layers(project, histories).briefing()


@dataclass(frozen=True)
class _History:
    events: Sequence[Event]
    stream: str
    """The one that grows."""
    version: int
    """Of that stream."""

    @classmethod
    def read(cls, store: Store, names: Sequence[str]) -> "_History":
        found = store.read_after(dict.fromkeys(names, 0))
        return cls([e for name in names for e in found[name]], names[-1], len(found[names[-1]]))

    def append(self, event: Event) -> Append:
        return Append(self.stream, self.version, [event])


class StoredGlossary:
    """One owner's terms, without those of another layer."""

    def __init__(self, store: Store, owner: Owner) -> None:
        self._owner = owner
        self.history = history = _History.read(store, owner.glossary)
        self.info = GlossaryInfo(version=len(history.events), terms=tuple(terms_of(history.events)))

    def change(
        self, terms: Sequence[Term], author: str, elsewhere: Iterable[Term] = ()
    ) -> GlossaryChanged | None:
        if project := self._owner.project:
            terms = drafts.claimed_terms(
                terms, self.history.events, project.source_locale, elsewhere
            )
        before = {identity(term): term for term in self.info.terms}
        after = identified(self.info.terms, terms)
        if before == after:
            return None
        return GlossaryChanged(
            workspace=self._owner.workspace,
            project=self._owner.project_id,
            added=tuple(term for id_, term in after.items() if before.get(id_) != term),
            removed=tuple(term for id_, term in before.items() if after.get(id_) != term),
            author=author,
        )

    def appends(self, change: GlossaryChanged | None) -> list[Append]:
        return [self.history.append(change)] if change else []


class StoredContext:
    def __init__(self, store: Store, owner: Owner) -> None:
        self._owner = owner
        self.history = history = _History.read(store, owner.context)
        self.info = ContextInfo(version=len(history.events), context=context_of(history.events))

    def append(self, new: GameContext, author: str) -> Append:
        workspace, project = self._owner.workspace, self._owner.project_id
        event = ContextSet(workspace=workspace, project=project, context=new, author=author)
        return self.history.append(event)

    def appends(self, new: GameContext, author: str, *elsewhere: GameContext) -> list[Append]:
        new = drafts.claimed_context(new, self.history.events, elsewhere)
        return [self.append(new, author)] if new != self.info.context else []


def as_heir(store: Store, project: Project, author: str) -> tuple[Project, list[Append]]:
    """A new project gets what its workspace was given while it had none. Only one ever does."""
    if project.version or project.kind == "pseudo":
        return project, []
    waiting = StoredContext(store, Owner(project.workspace))
    anything = waiting.info.version or store.read(streams.glossary(project.workspace))
    if not anything or inheritance.has_heir(store, project.workspace):
        return project, []
    # This makes a second project that is created at the same moment decide again.
    return replace(project, inherits=True), [waiting.append(waiting.info.context, author)]


def import_appends(
    store: Store,
    project: Project,
    options: ImportOptions,
    glossary: SourceFile | None,
    characters: SourceFile | None,
    author: str,
    sheets: Sheets,
) -> Iterator[Append]:
    """What comes with an import goes to that project alone."""
    owner, source_locale = Owner(project.workspace, project), project.source_locale
    if glossary or sheets.has_terms:
        stored = StoredGlossary(store, owner)
        terms = sheets.terms(stored.info.terms, stored.history.events)
        if glossary:
            new = read_glossary(replace(glossary, source_locale=source_locale))
            terms = merge_terms(terms, new, source_locale)
        yield from stored.appends(stored.change(terms, author, sheets.drafted(GLOSSARY, terms)))
    context = StoredContext(store, owner)
    said = GameContext(description=options.description, styles=options.styles)
    edited = sheets.context(context.info.context, context.history.events)
    if edited != context.info.context:
        edited = merged(GameContext(draft_description=edited.draft_description), edited)
    drafted = GameContext(
        characters=sheets.drafted(CAST, edited.characters),
        address=sheets.drafted(CAST, edited.address),
    )
    yield from context.appends(merged(edited, said, characters), author, drafted)
    if options.rules:
        yield from _rules_appends(store, project, options.rules, author, merge=True)


def tidy(term: Term) -> Term:
    """With its locales spelled as everywhere else, and no empty spelling."""
    spellings = {
        locales.normalize(locale): kept
        for locale, words in term.spellings.items()
        if (kept := tuple(word.strip() for word in words if word.strip()))
    }
    if not spellings:
        raise InputError("a term needs a spelling in at least one locale")
    texts = [word for words in spellings.values() for word in words]
    _check_length(f"the term {texts[0][:40]!r}", LONGEST_ENTRY, *texts, term.note)
    blank = {"note": None} if term.note == "" else {}
    return term.model_copy(update={"spellings": spellings, **blank})


def merged(old: GameContext, new: GameContext, characters: SourceFile | None = None) -> GameContext:
    cards, address = read_characters(characters) if characters else (new.characters, new.address)
    _check_length("the game's description", LONGEST_GUIDE, new.description)
    for locale, style in new.styles.items():
        _check_length(f"the style guide for {locale[:40]}", LONGEST_GUIDE, style)
    for card in cards:
        if not card.name.strip():
            raise InputError("a character needs a name")
        _check_length(f"the card of {card.name[:40]!r}", LONGEST_ENTRY, *_texts(card))
    for entry in address:
        _check_length("a form of address", LONGEST_ENTRY, *_texts(entry))
    return merge_context(
        old,
        characters=cards,
        address=[e.model_copy(update={"locale": locales.normalize(e.locale)}) for e in address],
        description=new.description,
        styles={locales.normalize(locale): style for locale, style in new.styles.items()},
    )


def set_context(
    store: Store, owner: Owner, author: str, new: GameContext, seen: int | None
) -> ContextInfo:
    checked = merged(GameContext(draft_description=new.draft_description), new)

    def attempt() -> None:
        old = StoredContext(store, owner)
        if checked != old.info.context:
            check_version("context", seen, old.info.version)
        store.commit(*old.appends(checked, author))

    retrying(attempt)
    return StoredContext(store, owner).info


def change_context(store: Store, owner: Owner, author: str, change: ContextChange) -> ContextInfo:
    styles = {locales.normalize(locale): edit for locale, edit in change.styles.items()}
    change = change.model_copy(update={"styles": styles})

    def edit(old: GameContext) -> GameContext:
        new = edit_context(old, change)
        return merged(GameContext(draft_description=new.draft_description), new)

    return _update(store, owner, author, edit)


def add_characters(
    store: Store, owner: Owner, author: str, file: SourceFile, *, dry_run: bool = False
) -> ContextInfo:
    if dry_run:
        info = StoredContext(store, owner).info
        return info.model_copy(update={"context": merged(info.context, GameContext(), file)})
    return _update(store, owner, author, lambda old: merged(old, GameContext(), file))


def _update(
    store: Store, owner: Owner, author: str, edit: Callable[[GameContext], GameContext]
) -> ContextInfo:
    def attempt() -> None:
        old = StoredContext(store, owner)
        store.commit(*old.appends(edit(old.info.context), author))

    retrying(attempt)
    return StoredContext(store, owner).info


def rules(store: Store, project: Project) -> VerdictRules:
    return rules_of(store.read(streams.rules(project.id)))


def set_rules(store: Store, project: Project, author: str, new: VerdictRules) -> None:
    retrying(lambda: store.commit(*_rules_appends(store, project, new, author)))


def _rules_appends(
    store: Store, project: Project, given: VerdictRules, author: str, *, merge: bool = False
) -> Iterator[Append]:
    history = _History.read(store, [streams.rules(project.id)])
    old = rules_of(history.events)
    new = merge_rules(old, given) if merge else given
    if not any(Rules().under(new).weights.values()):
        raise InputError("at least one weight must be above 0")
    if new != old:
        yield history.append(RulesSet(project=project.id, rules=new, author=author))


def check_version(what: str, seen: int | None, version: int) -> None:
    if seen is not None and seen != version:
        raise ConflictError(f"someone else has changed the {what}: load it again")


def _texts(entry: Value) -> list[str]:
    return [value for _, value in entry if isinstance(value, str)]


def _check_length(what: str, limit: int, *texts: str | None) -> None:
    if sum(len(text or "") for text in texts) > limit:
        raise InputError(f"{what} is over the limit of {limit:,} characters")
