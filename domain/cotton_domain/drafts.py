"""Drafts beside a person's entries. What a person changes in a draft is theirs, and theirs wins."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from cotton_contracts.events import Event
from cotton_contracts.events.workspaces import ContextSet, GlossaryChanged
from cotton_contracts.values import Address, Character, GameContext, Term
from cotton_domain.locales import language

AUTHOR = "read-through"
_Draft = TypeVar("_Draft", Term, Character, Address)
_Entry = TypeVar("_Entry", Character, Address)


def source_of(term: Term, source_locale: str) -> str:
    wanted = language(source_locale)
    own = term.spellings.get(source_locale)
    kin = (words for name, words in term.spellings.items() if words and language(name) == wanted)
    return (own or next(kin, ("",)))[0]


def claimed_terms(
    terms: Sequence[Term], history: Iterable[Event], locale: str, elsewhere: Iterable[Term] = ()
) -> list[Term]:
    """`terms` as a person hands them in, where a draft that they edited may still bear its mark.

    A draft keeps only the locales that no entry of a person speaks of. `elsewhere` are drafts
    that a read-through made in another database.
    """
    if not any(term.draft for term in terms):
        return list(terms)
    drafted: dict[str, dict[str, tuple[str, ...]]] = {}
    added = (t for event in history if isinstance(event, GlossaryChanged) for t in event.added)
    for term in (*added, *elsewhere):
        if term.draft:
            drafted.setdefault(source_of(term, locale), {}).update(term.spellings)
    own = [term for term in terms if not term.draft]
    places = {source_of(t, locale).casefold(): n for n, t in enumerate(own) if t.rule == "required"}
    kept = {source_of(term, locale).casefold() for term in own if term.rule == "keep"}
    drafts = []
    for term in (term for term in terms if term.draft):
        source = source_of(term, locale)
        sources = {name: words for name, words in term.spellings.items() if name == locale}
        targets = {n: words for n, words in term.spellings.items() if words and n not in sources}
        was, at = drafted.get(source, term.spellings), places.get(source.casefold())
        if term.rule != "required":
            own.append(confirmed(term))
            continue
        if edited := {name: words for name, words in targets.items() if was.get(name) != words}:
            if at is None:
                at = len(own)
                own.append(Term(spellings=sources, note=term.note))
            own[at] = own[at].model_copy(update={"spellings": own[at].spellings | edited})
        theirs = {} if at is None else own[at].spellings
        rest = {name: words for name, words in targets.items() if not theirs.get(name)}
        if (rest or at is None) and source.casefold() not in kept:
            drafts.append(term.model_copy(update={"spellings": sources | rest}))
    return [*own, *drafts]


def claimed_context(
    new: GameContext, history: Sequence[Event], elsewhere: Iterable[GameContext] = ()
) -> GameContext:
    """The same for cards and forms of address."""
    earlier = [*elsewhere, *(event.context for event in history if isinstance(event, ContextSet))]
    cards = _claimed(new.characters, [context.characters for context in earlier])
    address = _claimed(new.address, [context.address for context in earlier])
    return new.model_copy(update={"characters": tuple(cards), "address": tuple(address)})


def confirmed(draft: _Draft) -> _Draft:
    return draft.model_copy(update={"draft": False})


def as_told(card: Character, *, speaks: bool) -> Character | None:
    """For a model. A person's card is whole, and a drafted voice matters only where it is heard."""
    if not card.draft:
        return card
    if speaks:
        return confirmed(card)
    if card.gender or card.note:
        return Character(name=card.name, gender=card.gender, note=card.note)
    return None


def key_of(entry: Character | Address) -> Hashable:
    if isinstance(entry, Character):
        return entry.name.casefold()
    return entry.locale, entry.speaker.casefold(), (entry.addressee or "").casefold()


def _claimed(entries: Sequence[_Entry], earlier: Sequence[Sequence[_Entry]]) -> Iterator[_Entry]:
    drafted: dict[Hashable, set[_Entry]] = {}
    for entry in (entry for version in earlier for entry in version if entry.draft):
        drafted.setdefault(key_of(entry), set()).add(entry)
    own = {key_of(entry): entry for last in earlier[-1:] for entry in last if not entry.draft}
    for entry in entries:
        if entry.draft and entry in drafted.get(key_of(entry), [entry]):
            yield own.get(key_of(entry), entry)
        else:
            yield confirmed(entry)
