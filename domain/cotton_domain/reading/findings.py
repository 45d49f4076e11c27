"""What is believed of a model's notes on a script: only what the script bears out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from cotton_contracts.reading import PLAYER, FoundTerm, Notes
from cotton_contracts.values import Character
from cotton_domain.glossary.suggest import ENGLISH_FILLERS
from cotton_domain.glossary.words import fold, split
from cotton_domain.locales import language
from cotton_domain.reading.script import Mentions, Row

_INVENTED = ("word", "invented", "invented word", "term")
_LONG_WORD = 9
"""In lower case, a shorter word is taken for an everyday one unless it is said to be invented."""
_MOST_WORDS = 8
_GENDERS = {"f": "female", "woman": "female", "m": "male", "man": "male"}
_UNKNOWN = ("unknown", "unclear", "unspecified", "none", "n/a", "?")


class Findings(NamedTuple):
    game: str | None
    terms: list[FoundTerm]
    characters: list[Character]
    addressees: dict[str, str]
    """By segment."""


def believed(
    replies: Sequence[tuple[Sequence[str], Notes]],
    script: Mapping[str, Row],
    known: Collection[str],
    locale: str,
    cast: Iterable[str] = (),
) -> Findings:
    """Each reply comes with its part's segments. `known` has the terms that are not news.

    `cast` names the people of the game's other lines.
    """
    every = [notes for _, notes in replies]
    names = (name for row in script.values() for name in (row.addressee, row.speaker) if name)
    people = {fold(name): name for name in chain(cast, names)}
    cards = [card for notes in every for card in notes.characters]
    proposed = [term for notes in every for term in notes.terms]
    proposed += [FoundTerm(source=c.name, kind="person") for c in cards if _is_named(c, people)]
    proposed = [term.model_copy(update={"source": _bare(term.source)}) for term in proposed]
    proposed = [term for term in proposed if not _is_sentence(term.source)]
    rows = [script[segment] for part, _ in replies for segment in part if segment in script]
    mentions = Mentions(rows, (term.source for term in proposed), locale)
    terms = list(_terms(proposed, mentions, people, set(map(_key, known)), locale))
    mentioned = (name for name in (*known, *mentions.rows) if name[:1].isalpha())
    people = {fold(name): name for name in mentioned} | {PLAYER: PLAYER} | people
    return Findings(
        next((notes.game for notes in every if notes.game), None),
        terms,
        list(_cards(cards, people)),
        {
            segment: name
            for part, notes in replies
            for at, segment in enumerate(part)
            if (row := script.get(segment)) and not row.addressee
            if (name := people.get(fold(notes.addressees.get(str(at), "")))) and name != row.speaker
        },
    )


def _is_named(card: Character, people: Mapping[str, str]) -> bool:
    """A speaker's label agrees with their mentions. `guard` and `player` are no names."""
    return not people.get(fold(card.name), card.name).islower() and fold(card.name) != PLAYER


def _is_sentence(source: str) -> bool:
    """A title may end like one, as `Who Goes There?` does."""
    words = source.split()
    ends = source.rstrip("\"'”’»」").endswith(tuple(".!?…")) and any(map(str.islower, words))
    return ends or len(words) > _MOST_WORDS or any(mark in source for mark in "。！？")


def _bare(source: str) -> str:
    article, _, rest = source.partition(" ")
    return rest if rest and article.casefold() in ("the", "a", "an") else source


def _key(source: str) -> str:
    return "".join(word.folded for word in split(_bare(source)))


def _terms(
    proposed: Iterable[FoundTerm],
    mentions: Mentions,
    people: Collection[str],
    known: Collection[str],
    locale: str,
) -> Iterator[FoundTerm]:
    groups: dict[str, list[FoundTerm]] = defaultdict(list)
    for term in proposed:
        if term.source in mentions.rows:
            groups[_key(term.source)].append(term)
    english = language(locale) == "en"
    for key, same in groups.items():
        singulars = {key.removesuffix("s"), key.removesuffix("es")} - {key} if english else ()
        if key in known or any(each in groups or each in known for each in singulars):
            continue
        written = sum((mentions.written[s] for s in {term.source for term in same}), Counter[str]())
        source = max(
            written,
            key=lambda s: (s == same[0].source, not s.isupper(), written[s]),
            default=same[0].source,
        )
        kind = next((term.kind for term in same if term.kind), None)
        words = [word.folded for word in split(source)]
        if english and ENGLISH_FILLERS.issuperset(words) and fold(source) not in people:
            continue
        is_name = fold(source) in people or any(t.source in mentions.as_name for t in same)
        if len(words) == 1 and not is_name and any(map(str.islower, written)):
            if kind not in _INVENTED and len(source) < _LONG_WORD:
                continue
            source = source.lower()
        elif is_name and source.islower():
            source = next((each for each in written if each[0].isupper()), source)
        if any(map(str.isalpha, source)):
            note = next((term.note for term in same if term.note), None)
            yield FoundTerm(source=" ".join(source.split()), kind=kind, note=note)


def _cards(cards: Iterable[Character], people: Mapping[str, str]) -> Iterator[Character]:
    """Where the parts disagree on a gender and none has a majority, it stays unknown."""
    groups: dict[str, list[Character]] = defaultdict(list)
    for card in cards:
        if name := people.get(fold(card.name)):
            groups[name].append(card)
    for name, same in groups.items():
        said = (_GENDERS.get(g := card.gender.casefold(), g) for card in same if card.gender)
        votes = Counter(gender for gender in said if gender not in _UNKNOWN)
        gender = next((each for each, n in votes.items() if 2 * n > votes.total()), None)
        voice = next((card.voice for card in same if card.voice), None)
        if gender or voice:
            yield Character(name=name, gender=gender, voice=voice, draft=True)
