"""Registers files and changes of a project's settings: all of a request, or nothing."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from cotton_adapters import ledger
from cotton_adapters.settings import Settings
from cotton_adapters.store import Append, Store, retrying
from cotton_application import files, models, pausing, projects, screens, uploads, workspace
from cotton_application.estimate import Estimator
from cotton_application.holdings import Holder, Holdings, holders_of
from cotton_application.jobs import Planner, Step, dropped_locales
from cotton_application.offers import Offers
from cotton_application.reading import renames
from cotton_application.reading.opening import Opening
from cotton_application.sheets import Sheets
from cotton_application.unfinished import Unfinished
from cotton_contracts.api.projects import (
    ImportOptions,
    ImportResult,
    LineChange,
    NewProject,
    ProjectChange,
)
from cotton_contracts.values import Nanos
from cotton_domain.access import Caller
from cotton_domain.briefing import Briefing
from cotton_domain.carrying import Carrier
from cotton_domain.errors import ConflictError
from cotton_domain.money import from_usd
from cotton_domain.routing import differences
from cotton_domain.workspace import Project
from cotton_formats import registry
from cotton_formats.document import SourceFile
from cotton_projections import deferred, views
from cotton_projections import files as file_view

_LONGEST_ORIGIN = 200
_CHANGES_SHOWN = 200
_TRIES = 8
"""Fewer than usual, since each reads and plans the whole import."""
_NOTES = {
    "recalled": "Lines whose words the memory has, and which go straight to the judge: {:,}.",
    "renamed": "Translations that lack a name which a person has changed, and are mended: {:,}.",
    "restored": "Lines that came back, with their translations: {:,}.",
    "failing": "Translations in the files that fail a gate, and wait for review: {:,}.",
    "outdated": "Translations in the files that a person made or approved for an earlier source, "
    "and that wait for review: {:,}.",
    "declined": "Translations in the files that were not taken, since their lines were also "
    "edited in Cotton: {:,}. Each is kept as a comment.",
}


@dataclass(frozen=True)
class Submission:
    options: ImportOptions = field(default_factory=ImportOptions)
    files: Sequence[SourceFile] = ()
    glossary: SourceFile | None = None
    characters: SourceFile | None = None
    only_these_locales: bool = False
    """The options' locales replace the project's."""
    no_budget: bool = False


def create(store: Store, settings: Settings, caller: Caller, new: NewProject) -> None:
    if projects.look_up(store, caller.workspace, new.name):
        raise ConflictError(f"there is already a project named {new.name!r}")
    options = ImportOptions(source_locale=new.source_locale, kind=new.kind, models=new.models)
    register(store, settings, caller, new.name, Submission(options))


def change(
    store: Store, settings: Settings, caller: Caller, name: str, to: ProjectChange, dry_run: bool
) -> ImportResult:
    options = ImportOptions(
        locales=to.locales or (),
        pivot=to.pivot,
        patterns=to.patterns,
        budget_usd=to.budget_usd,
        models=to.models,
        fit=to.fit,
        dry_run=dry_run,
    )
    no_budget = "budget_usd" in to.model_fields_set and to.budget_usd is None
    submission = Submission(options, only_these_locales=to.locales is not None, no_budget=no_budget)
    return register(store, settings, caller, name, submission)


def register(
    store: Store, settings: Settings, caller: Caller, name: str, submission: Submission
) -> ImportResult:
    def attempt() -> ImportResult:
        views.catch_up(store, project=projects.id_of(store, caller.workspace, name))
        plan = _Plan(store, settings, caller, name, submission)
        return plan.estimate() if submission.options.dry_run else plan.commit()

    if submission.options.dry_run:
        return attempt()
    with projects.locked(store, caller.workspace, name):
        return retrying(attempt, _TRIES)


class _Plan:
    """Making one reads and checks everything. Its events are made as they are written."""

    def __init__(
        self, store: Store, settings: Settings, caller: Caller, name: str, given: Submission
    ) -> None:
        self._store, self._settings, self._caller = store, settings, caller
        options = given.options
        before = projects.found_or_new(
            store, settings, caller, name, options.source_locale, options.kind
        )
        before, claim = workspace.as_heir(store, before, caller.name)
        self._before = before
        targets = (*(() if given.only_these_locales else before.locales), *options.locales)
        self._project = projects.configured(before, targets, options.pivot, options.patterns)
        had, self._routing = models.at_import(store, settings, before, options)
        self._model_notes = tuple(differences(had, self._routing)) if before.version else ()
        refit = list(screens.appends(store, self._project, options, caller.name))
        self._old_screen = screens.stored(store, before.id) if refit and before.version else None
        budget, changes_of_budget = self._budget(given)
        self._heading = [
            *projects.project_appends(before, self._project, caller.name),
            *claim,
            *models.appends(had, self._routing, caller.name),
            *changes_of_budget,
            *refit,
            *(pausing.at_import(store, before.id, caller.name) if options.paused else ()),
        ]
        given = replace(
            given,
            glossary=self._in_this_run(given.glossary, options),
            characters=self._in_this_run(given.characters, options),
        )
        self._lock = uploads.lock_in(self._project, given.files, options)
        self._briefing = self._brief(given)
        self._names = [file.name for file in file_view.of_project(store, before.id)]
        self._uploads = deque(uploads.read(store, self._project, given.files, options, self._names))
        """Each is let go once its events are made, since its lines take much memory."""
        self._notes = {upload.name: upload.notes for upload in self._uploads}
        aids = filter(None, (given.glossary, given.characters))
        sent = filter(
            None, (self._in_this_run(file, options) for file in uploads.game_files(given.files))
        )
        self._encodings = registry.encoding_notes([*sent, *aids])
        self._options = options
        self._unkept: set[str] = set()
        self._planner = Planner(
            store, before, self._project, self._briefing, caller.name, self._old_screen
        )
        self._counts: Counter[str] = Counter()
        named = [upload.name for upload in self._uploads if options.carry_on]
        self._unfinished = Unfinished(
            store, before.id, named, caller.name, look_first=options.look_first
        )
        self._carries_on = bool(named)
        self._opening = Opening(
            store, settings, self._project, self._briefing, options, caller.name
        )
        # A budget that runs out should leave whole scenes, from the game's beginning.
        self._carrier = Carrier(
            settings.batch_lines,
            settings.concurrency,
            twins=self._opening.is_on,
            in_order=budget is not None,
        )

    def _in_this_run(self, file: SourceFile | None, options: ImportOptions) -> SourceFile | None:
        project = self._project
        return file and file.in_run(project.source_locale, project.locales, options.read.encoding)

    def _offers(self) -> Offers:
        return Offers(self._store, self._settings, self._routing)

    def _budget(self, given: Submission) -> tuple[Nanos | None, Iterator[Append]]:
        """The limit from now on, and the events that set it."""
        project, amount = self._project, given.options.budget_usd
        money = ledger.budgets(self._store, [project.id])[project.id]
        kept = None if given.no_budget else money.budget
        limit = kept if amount is None else from_usd(amount)
        if limit is not None and (amount is not None or given.files or given.options.models):
            self._offers().require_prices()
        stated = amount is not None or given.no_budget
        return limit, projects.budget_appends(project, money, limit, stated, self._caller.name)

    def _brief(self, given: Submission) -> Briefing:
        """The glossary and context as they will be. Their changes join the commit."""
        self._heading += workspace.import_appends(
            self._store,
            self._project,
            given.options,
            given.glossary,
            given.characters,
            self._caller.name,
            Sheets(self._project, given.files, self._lock, in_place=given.options.in_place),
        )
        return workspace.briefing(self._store, self._project, self._heading)

    def commit(self) -> ImportResult:
        self._unfinished.hold()
        appends = self._appends()
        if first := next(appends, None):
            # The status must never show a finished project to someone who has just added work.
            position = deferred.commit(self._store, self._project.id, chain([first], appends))
            views.catch_up(self._store, position, project=self._project.id)
        if renamed := self._renamed():
            glossary, author = self._briefing.glossary, self._caller.name
            self._store.change_jobs(renamed, lambda job: renames.run_again(job, glossary, author))
            views.catch_up(self._store, project=self._project.id)
        self._unfinished.go_on()
        return self._result()

    def estimate(self) -> ImportResult:
        estimator = Estimator(
            self._store, self._settings, self._project, self._briefing, self._offers()
        )
        changes: list[LineChange] = []
        for version, upload in self._versions():
            changes += islice(version.changes(), _CHANGES_SHOWN - len(changes))
            self._opening.of_file(version, was_held=self._unfinished.releases(upload.name))
            steps = self._steps(version, upload)
            estimator.add_steps(self._opening.noting(version, steps), version.document.units)
        estimator.add_unfinished(self._unfinished.jobs())
        estimator.add_jobs(renames.reopened(self._store, self._renamed(), self._briefing.glossary))
        self._opening.add_unfinished(self._names, carries_on=self._carries_on)
        estimator.add_reading(self._opening.likely_tasks())
        found = {"estimate": estimator.result(), "changes": tuple(changes)}
        return self._result().model_copy(update=found)

    def _renamed(self) -> list[str]:
        wanted = self._carries_on and self._opening.is_on and not self._options.look_first
        found = renames.outdated(self._store, self._project, self._briefing) if wanted else []
        self._counts["renamed"] = len(found)
        return found

    def _appends(self) -> Iterator[Append]:
        yield from self._heading
        stored: set[str] = set()
        for version, upload in self._versions():
            if not version.is_same:
                yield from files.content_appends(self._store, upload.file, stored)
            yield from version.appends()
            yield from self._opening.of_file(
                version, was_held=self._unfinished.releases(upload.name)
            )
            for step in self._steps(version, upload):
                yield from self._opening.of_step(version, step)
                yield step.append()
        yield from self._opening.closing(carries_on=self._carries_on)

    def _versions(self) -> Iterator[tuple[files.Version, uploads.Upload]]:
        while self._uploads:
            version = self._version(upload := self._uploads.popleft())
            self._counts.update(version.counts())
            yield version, upload
        if self._old_screen or _changes_jobs(self._before, self._project):
            for name in sorted(set(self._names) - self._notes.keys()):
                file = files.stored(self._store, self._project, name)
                upload = uploads.Upload(name, file, registry.read(file))
                yield self._version(upload), upload

    def _version(self, upload: uploads.Upload) -> files.Version:
        before = files.known(self._store, self._project, upload.name)
        origin = self._options.origins.get(upload.file.name, "")[-_LONGEST_ORIGIN:]
        return files.Version(
            self._project, before, upload.file, upload.document, self._caller.name, origin
        )

    def _steps(self, version: files.Version, upload: uploads.Upload) -> Iterator[Step]:
        holders = holders_of(upload.file, upload.document, in_place=self._options.in_place)
        holders += [
            Holder(f.name, part, is_input=False, is_export=True) for f, part in upload.exports
        ]
        holdings = Holdings(upload.file, upload.document, holders, self._lock)
        self._carrier.begin(version.document.units)
        for step in self._planner.steps(version, holdings):
            decision = step.decision
            if decision.outcome == "sent":
                decision.events = self._carrier.linked(decision.events)
            if step.locale in self._project.locales:
                self._counts["recalled"] += step.is_recalled
                self._counts[decision.outcome or ""] += 1
                self._counts["declined"] += decision.declined
                self._counts["outdated"] += decision.outdated
                self._counts["failing"] += decision.failing
            if decision.declined:
                self._unkept.update(
                    h.name for h in holders if h.is_export and h.document.held(step.locale)
                )
            yield step
        self._unkept |= holdings.unkept

    def _result(self) -> ImportResult:
        counts = self._counts
        notes = [note.format(counts[name]) for name, note in _NOTES.items() if counts[name]]
        return ImportResult(
            new=counts["new"],
            changed=counts["changed"],
            unchanged=counts["unchanged"],
            removed=counts["removed"],
            jobs=counts["sent"],
            kept=counts["kept"],
            reused=counts["reused"],
            files=tuple(self._notes),
            notes=(
                *self._model_notes,
                *self._encodings,
                *chain(*self._notes.values()),
                *notes,
                *self._unfinished.notes(),
            ),
            unkept=tuple(sorted(self._unkept)),
        )


def _changes_jobs(before: Project, after: Project) -> bool:
    return bool(set(after.locales) - set(before.locales) or dropped_locales(before, after))
