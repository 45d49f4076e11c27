"""Changing a glossary, the lines that a change touches, and reports on a project's terms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from cotton_adapters.settings import Settings
from cotton_adapters.store import Row, Store, retrying
from cotton_application import files, models, projects, workspace
from cotton_application.estimate import Estimator
from cotton_application.offers import Offers
from cotton_application.reading import renames
from cotton_contracts.api import workspace as api
from cotton_contracts.api.projects import Range
from cotton_contracts.events.workspaces import GlossaryChanged
from cotton_contracts.values import Term, Text
from cotton_domain import locales
from cotton_domain.edits import edit_terms, exchange_terms
from cotton_domain.errors import NotFoundError
from cotton_domain.glossary import Glossary, touched
from cotton_domain.glossary.consistency import inconsistencies, recurring_names
from cotton_domain.glossary.identity import identity
from cotton_domain.glossary.suggest import suggest
from cotton_domain.layers import Owner
from cotton_domain.merging import merge_terms
from cotton_domain.workspace import Project
from cotton_formats.document import SourceFile
from cotton_formats.glossaries import read_glossary
from cotton_projections import catalogue, views
from cotton_projections import files as file_view

LINES_SHOWN = 200
TERMS_SHOWN = 500
_WRITTEN = """
SELECT id AS job, file, key, locale, source, status, text FROM views.jobs
WHERE project = %s AND locale = %s AND role = 'target' AND text IS NOT NULL ORDER BY file, ord
"""
_SOURCES = """
SELECT DISTINCT source FROM views.jobs WHERE project = %s AND role = 'target' ORDER BY source
"""


def source_locale(store: Store, workspace_name: str, given: str | None) -> str:
    """By default, that of most of the workspace's projects."""
    if given:
        return locales.normalize(given)
    return catalogue.usual_source_locale(store, workspace_name) or "en"


@dataclass(frozen=True)
class Editor:
    """One request to change a project's glossary, or the shared one."""

    store: Store
    settings: Settings
    owner: Owner
    author: str
    dry_run: bool = False
    rerun: bool = False

    def replace_all(self, new: api.NewGlossary) -> api.GlossaryResult:
        terms = list(map(workspace.tidy, new.terms))

        def edit(old: workspace.StoredGlossary) -> Sequence[Term]:
            if old.change(terms, self.author):
                workspace.check_version("glossary", new.version, old.info.version)
            return terms

        return self._change(edit, terms)

    def amend(self, change: api.GlossaryChange, source: str) -> api.GlossaryResult:
        added = list(map(workspace.tidy, change.added))
        removed = [each for term in change.removed for each in (term, workspace.tidy(term))]
        edits = [
            e.model_copy(update={"now": e.now and workspace.tidy(e.now)}) for e in change.edits
        ]

        def edit(old: workspace.StoredGlossary) -> Sequence[Term]:
            return exchange_terms(edit_terms(old.info.terms, edits), removed, added, source)

        given = [*added, *(each.now for each in edits if each.now)]
        return self._change(edit, given if added or removed or edits else None)

    def merge_file(self, file: SourceFile) -> api.GlossaryResult:
        new = read_glossary(file)
        return self._change(lambda old: merge_terms(old.info.terms, new, file.source_locale), new)

    def _change(
        self,
        edit: Callable[[workspace.StoredGlossary], Sequence[Term]],
        given: Sequence[Term] | None,
    ) -> api.GlossaryResult:
        """Lines that do not follow a `given` term count as affected. None stands for all terms."""
        store = self.store

        def attempt() -> tuple[int, GlossaryChanged | None, Sequence[Term], list[_Effect]]:
            old = workspace.StoredGlossary(store, self.owner)
            terms = edit(old)
            appends = old.appends(event := old.change(terms, self.author))
            effects = [
                _Effect(
                    project,
                    workspace.briefing(store, project).glossary,
                    workspace.briefing(store, project, appends).glossary,
                )
                for project in self._projects()
            ]
            if not self.dry_run:
                store.commit(*appends)
            return old.info.version, event, terms, effects

        version, event, terms, effects = retrying(attempt)
        views.catch_up(store)
        named = Glossary(terms if given is None else given)
        shown: list[api.AffectedLine] = []
        affected = []
        for effect in effects:
            ids = []
            for row in effect.lines(store, named):
                ids.append(row["job"])
                if len(shown) < LINES_SHOWN:
                    shown.append(api.AffectedLine(project=effect.project.name, **row))
            affected += [(effect, ids)] if ids else []
        edits = _edits(event) if event else []
        return api.GlossaryResult(
            version=version + bool(event and not self.dry_run),
            added=len(event.added) if event else 0,
            removed=len(event.removed) if event else 0,
            changed=sum(bool(each.was and each.now) for each in edits),
            edits=tuple(edits[:TERMS_SHOWN]),
            affected=sum(len(ids) for _, ids in affected),
            lines=tuple(shown),
            rerun_cost_usd=self._cost(affected),
            rerun=self._run_again(affected) if self.rerun and not self.dry_run else 0,
            overruled_in=tuple(
                effect.project.name
                for effect in effects
                if not self.owner.project and effect.overrules(named, terms)
            ),
        )

    def _projects(self) -> list[Project]:
        if self.owner.project:
            return [self.owner.project]
        views.catch_up(self.store)
        return projects.of_workspace(self.store, self.owner.workspace)

    def _run_again(self, affected: Sequence[tuple["_Effect", list[str]]]) -> int:
        count = 0
        for effect, ids in affected:
            decide = partial(renames.run_again, glossary=effect.after, author=self.author)
            count += self.store.change_jobs(ids, decide)
        views.catch_up(self.store)
        return count

    def _cost(self, affected: Sequence[tuple["_Effect", list[str]]]) -> Range | None:
        store, low, high = self.store, 0.0, 0.0
        for (project, _, after), ids in affected:
            briefing = replace(workspace.briefing(store, project), glossary=after)
            offers = Offers(store, self.settings, models.routing(store, project.id, project.kind))
            estimator = Estimator(store, self.settings, project, briefing, offers)
            estimator.add_jobs(renames.reopened(store, ids, after))
            if not (cost := estimator.result().cost_usd):
                return None
            low, high = low + cost.low, high + cost.high
        return Range(low=low, high=high) if high else None


def _edits(event: GlossaryChanged) -> list[api.TermEdit]:
    """Removals first, then changes: they are what a person must not overlook."""
    before, after = ({identity(t): t for t in each} for each in (event.removed, event.added))
    edits = (api.TermEdit(was=before.get(name), now=after.get(name)) for name in before | after)
    return sorted(edits, key=lambda each: each.now is not None)


class _Effect(NamedTuple):
    """A project's effective terms before and after a change."""

    project: Project
    before: Glossary
    after: Glossary

    def overrules(self, named: Glossary, shared: Sequence[Term]) -> bool:
        """Whether one of the named terms counts for nothing here."""
        for locale in self.project.locales:
            pair = self.project.source_locale, locale
            sources = {entry.sources for entry in named.entries(*pair)}
            hidden = set(Glossary(shared).entries(*pair)) - set(self.after.entries(*pair))
            if any(entry.says_something and entry.sources in sources for entry in hidden):
                return True
        return False

    def lines(self, store: Store, named: Glossary) -> Iterator[Row]:
        changed = touched(self.before, self.after)
        for locale in self.project.locales:
            pair = self.project.source_locale, locale
            difference, asked = changed.for_pair(*pair), named.for_pair(*pair)
            for row in store.query(_WRITTEN, (self.project.id, locale)):
                line = row["source"], _whole(row["text"])
                if difference.concerns(*line) or (
                    asked.concerns(*line) and self.after.for_pair(*pair).check(*line)
                ):
                    yield row


def _whole(text: Text) -> str:
    return text if isinstance(text, str) else "\n".join(text.values())


def suggestions(store: Store, project: Project, limit: int) -> api.TermSuggestions:
    lines = (
        unit.line
        for file in file_view.of_project(store, project.id)
        for unit in files.known(store, project, file.name).active.values()
    )
    known = workspace.briefing(store, project).glossary
    found = suggest(lines, project.source_locale, known, limit)
    items = (api.TermSuggestion.model_validate(each, from_attributes=True) for each in found)
    return api.TermSuggestions(source_locale=project.source_locale, items=tuple(items))


def inconsistent(store: Store, project: Project, targets: Sequence[str]) -> api.Inconsistencies:
    """Among the translated and approved lines."""
    views.catch_up(store)
    glossary = workspace.briefing(store, project).glossary
    sources = (row["source"] for row in store.query(_SOURCES, (project.id,)))
    names = recurring_names(sources, project.source_locale, glossary)
    items = []
    for locale in dict.fromkeys(map(locales.normalize, targets or project.locales)):
        if locale not in project.locales:
            raise NotFoundError(f"project {project.name!r} has no locale {locale}")
        rows = (
            (row["job"], row["source"], _whole(row["text"]))
            for row in store.query(_WRITTEN, (project.id, locale))
            if row["status"] in ("translated", "approved")
        )
        items += [
            api.Inconsistency(
                locale=locale,
                source=each.source,
                expected=each.expected,
                renderings=tuple(api.Rendering(text=r.text, jobs=r.keys) for r in each.renderings),
            )
            for each in inconsistencies(rows, project.source_locale, locale, glossary, names)
        ]
    return api.Inconsistencies(items=tuple(items))
