"""Settling one locale's names and forms of address: what is asked, and what is kept."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from itertools import islice

from cotton_contracts.events.reading import NamePart
from cotton_contracts.reading import NameTask, Notes, Pair, PairToName, TermToName
from cotton_contracts.tasks import Neighbour, TaskAddress, TaskTerm
from cotton_contracts.values import Address, Term
from cotton_domain import locales
from cotton_domain.address import form_for, forms_in
from cotton_domain.briefing import Briefing
from cotton_domain.drafts import as_told, source_of
from cotton_domain.glossary.consistency import usual_rendering
from cotton_domain.glossary.expected import Translation
from cotton_domain.glossary.inflection import inflection
from cotton_domain.glossary.words import fold, prose, split
from cotton_domain.reading.script import Mentions, Row

BATCHES_IN_A_PART = 6
EXAMPLES = 2
_EXCERPT = 70
_LONGEST_TRANSLATED = 400
_NAMES_BY_ROOT = 6
_RELATED = 40
_SAMPLE = 200


def lacking(briefing: Briefing, source_locale: str, locale: str) -> dict[str, Term]:
    """By their source: drafts, and a person's terms, that have no rendering in this locale."""
    entries = [e for e in briefing.glossary.entries(source_locale, locale) if e.rule != "forbidden"]
    settled = {fold(s) for e in entries if e.targets or e.rule == "keep" for s in e.sources}
    return {e.sources[0]: e.term for e in entries if fold(e.sources[0]) not in settled}


@dataclass(frozen=True)
class Naming:
    source_locale: str
    locale: str
    briefing: Briefing
    mentions: Mentions
    conversations: Mapping[Pair, Sequence[Row]]
    kinds: Mapping[str, str | None]
    texts: Mapping[str, str]
    """By segment: the translations that the game has."""

    def parts(self, asked: Collection[str | Pair], batch_lines: int) -> list[NamePart]:
        """Related terms stay together, and so do both directions of a pair."""
        terms = [s for s in self._lacking if s not in asked and s in self.mentions.rows]
        shared = Counter(word for term in terms for word in _words(term))
        groups: dict[object, list[str | Pair]] = defaultdict(list)
        for term in sorted(terms):
            links = [(shared[word], word) for word in _words(term) if shared[word] > 1]
            groups[min(links, default=term)].append(term)
        for pair in self._open_pairs():
            if pair not in asked:
                groups[frozenset((pair.speaker, pair.addressee))].append(pair)
        most = BATCHES_IN_A_PART * batch_lines
        parts: list[list[str | Pair]] = []
        for group in groups.values():
            for start in range(0, len(group), most):
                piece = group[start : start + most]
                if not parts or len(parts[-1]) + len(piece) > most:
                    parts.append([])
                parts[-1] += piece
        return [
            NamePart(
                terms=tuple(each for each in part if isinstance(each, str)),
                pairs=tuple(each for each in part if isinstance(each, Pair)),
            )
            for part in parts
        ]

    def task(self, part: NamePart) -> NameTask:
        """Without what a person or the game has settled meanwhile."""
        context = self.briefing.context
        terms = [s for s in part.terms if s in self._lacking and not self._label(s)]
        pairs = [pair for pair in part.pairs if not self._is_settled(pair)]
        people = {fold(name) for pair in pairs for name in (pair.speaker, pair.addressee)}
        related = (t for s in part.terms for w in _words(s) for t in self._settled.get(w, ())[:3])
        labels = [
            TaskTerm(source=s, target=label, rule="required")
            for s in part.terms
            if (label := self._label(s))
        ]
        address = (
            TaskAddress(speaker=entry.speaker, addressee=entry.addressee, form=entry.form)
            for entry in self._forms.values()
            if fold(entry.speaker) in people
        )
        named = people.union(map(fold, terms))
        cards = {fold(card.name): card for card in context.characters if fold(card.name) in named}
        told = (as_told(card, speaks=name in people) for name, card in cards.items())
        gendered = {name for name, card in cards.items() if card.gender}
        return NameTask(
            task="name",
            source_locale=self.source_locale,
            target_locale=self.locale,
            game=context.description or context.draft_description,
            style=self.briefing.style(self.locale),
            glossary=tuple(islice(dict.fromkeys([*related, *labels]), _RELATED)),
            characters=tuple(filter(None, told)),
            address=tuple(islice(address, _RELATED)),
            terms=tuple(
                TermToName(
                    source=source,
                    kind=self.kinds.get(source),
                    note=self._lacking[source].note,
                    examples=self._examples(
                        self.mentions.rows[source], source, known=fold(source) in gendered
                    ),
                )
                for source in terms
            ),
            pairs=tuple(
                PairToName(**dict(pair), examples=self._examples(self.conversations.get(pair, ())))
                for pair in pairs
            ),
            target_language=locales.display_name(self.locale),
        )

    def targets(self, part: NamePart, notes: Notes) -> Iterator[tuple[str, str]]:
        """The game's own translations decide before the model does."""
        said = {fold(source): target for source, target in notes.targets.items()}
        for source in part.terms:
            if source in self._lacking:
                target = self._label(source) or self._as_in_game(source, said.get(fold(source)))
                if target:
                    yield source, target

    def address(self, part: NamePart, notes: Notes) -> Iterator[Address]:
        said = {(fold(e.speaker), fold(e.addressee or "")): e.form for e in notes.address}
        for pair in part.pairs:
            form = said.get((fold(pair.speaker), fold(pair.addressee)))
            if form and not self._is_settled(pair):
                yield Address(locale=self.locale, **dict(pair), form=form, draft=True)

    @cached_property
    def _lacking(self) -> dict[str, Term]:
        return lacking(self.briefing, self.source_locale, self.locale)

    @cached_property
    def _settled(self) -> dict[str, list[TaskTerm]]:
        """By each word of their source."""
        found = defaultdict(list)
        for entry in self.briefing.glossary.entries(self.source_locale, self.locale):
            if entry.rule == "required" and entry.targets:
                term = TaskTerm(source=entry.sources[0], target=entry.targets[0], rule="required")
                for word in _words(entry.sources[0]):
                    found[word].append(term)
        return found

    @cached_property
    def _forms(self) -> dict[tuple[str, str], Address]:
        return forms_in(self.briefing.context.address, self.locale)

    def _is_settled(self, pair: Pair) -> bool:
        return form_for(self._forms, pair.speaker, pair.addressee) is not None

    def _open_pairs(self) -> Iterator[Pair]:
        if locales.language(self.locale) != "en":
            yield from (pair for pair in self.conversations if not self._is_settled(pair))

    def _label(self, source: str) -> str | None:
        """The translation of a line that is only this name."""
        rows = (row for row in self.mentions.rows.get(source, ()) if row.source.strip() == source)
        found = Counter(text.strip() for row in rows if (text := self.texts.get(row.segment)))
        return max(found, key=found.__getitem__, default=None)

    def _as_in_game(self, source: str, target: str | None) -> str | None:
        rows = (row for row in self.mentions.rows.get(source, ()) if row.segment in self.texts)
        own = {row.segment: self.texts[row.segment] for row in islice(rows, _SAMPLE)}
        forms = inflection(locales.language(self.locale))
        if target and any(Translation(prose(text), forms).find(target) for text in own.values()):
            return target
        if len(own) < 2:
            return target
        mentioning = {row.segment for row in self.mentions.rows[source]}
        others = (text for segment, text in self.texts.items() if segment not in mentioning)
        usual = usual_rendering(source, list(own.values()), islice(others, _SAMPLE), self.locale)
        return usual or target

    def _examples(
        self, rows: Sequence[Row], term: str = "", *, known: bool = False
    ) -> tuple[Neighbour, ...]:
        """Translated lines first. Failing those, one line, unless a card has made it `known`."""

        def rank(row: Row) -> tuple[bool, int]:
            return not self._translation(row), abs(len(row.source) - _EXCERPT)

        best = nsmallest(EXAMPLES, (row for row in rows if row.source.strip() != term), key=rank)
        translated = [
            Neighbour(source=row.source, translation=text)
            for row in best
            if (text := self._translation(row))
        ]
        if translated or known:
            return tuple(translated)
        return tuple(Neighbour(source=excerpt(row.source, term)) for row in best[:1])

    def _translation(self, row: Row) -> str | None:
        return self.texts.get(row.segment) if len(row.source) <= _LONGEST_TRANSLATED else None


def likely_tasks(
    rows: Sequence[Row], known: int, source_locale: str, locale: str, batch_lines: int
) -> Iterator[NameTask]:
    """Stand-ins of about the right size. A script's names grow with the root of its length."""
    count = known + min(len(rows), round(_NAMES_BY_ROOT * len(rows) ** 0.5))
    example = Neighbour(source=excerpt(rows[0].source) if rows else "")
    term = TermToName(source="Ember Blade", kind="thing", examples=(example,))
    most = BATCHES_IN_A_PART * batch_lines
    for start in range(0, count, most):
        terms = (term,) * min(most, count - start)
        yield NameTask(task="name", source_locale=source_locale, target_locale=locale, terms=terms)


def with_targets(
    terms: Sequence[Term], targets: Mapping[str, Mapping[str, str]], source_locale: str
) -> list[Term]:
    """`targets`: by source, then by locale. One draft holds all of a term's drafted locales."""
    drafted = {source_of(term, source_locale) for term in terms if term.draft}
    new = (Term(spellings={source_locale: (s,)}, draft=True) for s in targets if s not in drafted)
    found = []
    for term in (*terms, *new):
        said = targets.get(source_of(term, source_locale), {}) if term.draft else {}
        spellings = term.spellings | {locale: (target,) for locale, target in said.items()}
        found.append(term.model_copy(update={"spellings": spellings}) if said else term)
    return found


def excerpt(text: str, term: str = "", size: int = _EXCERPT) -> str:
    if len(text) <= size + len(term) + 20:
        return text
    start = text.rfind(" ", 0, max(0, text.lower().find(term.lower()) - size // 2)) + 1
    end = start + size + len(term)
    return f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"


def _words(term: str) -> set[str]:
    words = {word.folded for word in split(term)}
    return {word for word in words if len(word) > 3 or not word.isascii()} or words
