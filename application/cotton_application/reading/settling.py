"""The events that end each stage of a read-through. Nothing here waits or calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cotton_adapters.store import Append
from cotton_contracts import streams
from cotton_contracts.events import Event
from cotton_contracts.events.reading import NamesSettled, ScriptRead
from cotton_contracts.events.workspaces import ContextSet, GlossaryChanged
from cotton_contracts.reading import Notes
from cotton_contracts.values import Address, GameContext, Term
from cotton_domain.drafts import AUTHOR, key_of, source_of
from cotton_domain.glossary import term_id
from cotton_domain.glossary.identity import identified
from cotton_domain.layers import Layers, Owner
from cotton_domain.reading.findings import believed
from cotton_domain.reading.naming import Naming, with_targets
from cotton_domain.reading.script import Row
from cotton_domain.reading.state import Reading, Step, StepKey
from cotton_domain.workspace import terms_of


@dataclass(frozen=True)
class Settler:
    """Each commit is refused if the reading, the glossary or the context has moved on."""

    layers: Layers
    reading: Reading
    steps: Mapping[StepKey, Step]

    def script_read(self, script: Mapping[str, Row], cast: Sequence[str]) -> list[Append]:
        """`script` lacks the lines that are gone or held, which are put off."""
        project, briefing = self.layers.project, self.layers.briefing()
        locale, context = project.source_locale, briefing.context
        parts = [(part, self.steps[key].notes) for key, part in self.reading.to_read.items()]
        known = {source_of(t, locale) for t in briefing.glossary.terms if t.rule != "forbidden"}
        replies = [(part, notes) for part, notes in parts if notes is not None]
        found = believed(replies, script, known.union(self.reading.kinds), locale, cast)
        read = ScriptRead(
            project=project.id,
            terms=tuple(found.terms),
            addressees=found.addressees,
            lost=sum(s in script for part, notes in parts if notes is None for s in part),
            put_off=tuple(s for part, _ in parts for s in part if s not in script),
        )
        new = [Term(spellings={locale: (t.source,)}, note=t.note, draft=True) for t in found.terms]
        had = set(map(key_of, context.characters))
        cards = (card for card in found.characters if key_of(card) not in had)
        change = {
            "characters": (*context.characters, *cards),
            "draft_description": context.draft_description or found.game,
        }
        return [
            self.append(read),
            *self._glossary([*self._terms(), *new]),
            *self._context(context, context.model_copy(update=change)),
        ]

    def names_settled(self, namings: Sequence[Naming]) -> list[Append]:
        project, context = self.layers.project, self.layers.briefing().context
        targets: dict[str, dict[str, str]] = {}
        address: list[Address] = []
        ends = []
        for naming in namings:
            locale, lost = naming.locale, 0
            for key, part in self.reading.to_name[locale].items():
                step = self.steps[key]
                if step.is_over and step.notes is None:
                    lost += len(part.terms) + len(part.pairs)
                for source, target in naming.targets(part, step.notes or Notes()):
                    targets.setdefault(source, {})[locale] = target
                address += naming.address(part, step.notes or Notes())
            more = locale in self.reading.overtaken
            ends.append(NamesSettled(project=project.id, locale=locale, lost=lost, more=more))
        with_address = context.model_copy(update={"address": (*context.address, *address)})
        # The drafts come first, so that no line is let go before them.
        return [
            *self._glossary(with_targets(self._terms(), targets, project.source_locale)),
            *self._context(context, with_address),
            self.append(*ends),
        ]

    def append(self, *events: Event) -> Append:
        return Append(streams.reading(self.layers.project.id), self.reading.version, events)

    @property
    def _owner(self) -> Owner:
        return Owner(self.layers.project.workspace, self.layers.project)

    def _terms(self) -> list[Term]:
        return terms_of(e for name in self._owner.glossary for e in self.layers.histories[name])

    def _glossary(self, terms: Sequence[Term]) -> Iterator[Append]:
        old, owner = self._terms(), self._owner
        before = {term_id(term): term for term in old}
        after = {term_id(term): term for term in identified(old, terms).values()}
        if before.keys() != after.keys():
            changed = GlossaryChanged(
                workspace=owner.workspace,
                project=owner.project_id,
                added=tuple(term for id_, term in after.items() if id_ not in before),
                removed=tuple(term for id_, term in before.items() if id_ not in after),
                author=AUTHOR,
            )
            yield self._to(owner.glossary[-1], changed)

    def _context(self, old: GameContext, new: GameContext) -> Iterator[Append]:
        owner = self._owner
        if new != old:
            event = ContextSet(
                workspace=owner.workspace, project=owner.project_id, context=new, author=AUTHOR
            )
            yield self._to(owner.context[-1], event)

    def _to(self, stream: str, event: Event) -> Append:
        return Append(stream, len(self.layers.histories[stream]), [event])
