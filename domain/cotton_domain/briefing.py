"""What a model is told with a batch of lines: only what those lines need."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cotton_contracts.events.jobs import TurnGenerated
from cotton_contracts.fit import BoxedText
from cotton_contracts.reading import INTERFACE, NARRATOR, PLAYER
from cotton_contracts.tasks import Task, TaskAddress, TaskLine, TaskScene, TaskTerm
from cotton_contracts.values import (
    Address,
    Character,
    Finding,
    GameContext,
    Line,
    Stage,
    Text,
    VerdictRules,
)
from cotton_domain import gates, locales, scenes, telling
from cotton_domain.address import form_for, forms_in
from cotton_domain.drafts import as_told
from cotton_domain.fit.screen import Place, Screen
from cotton_domain.glossary import Glossary
from cotton_domain.glossary.findings import DRAFT_GATE
from cotton_domain.job import Job, rejections
from cotton_domain.markup.reading import reader
from cotton_domain.scenes import Near, Neighbours
from cotton_domain.verdict import LEFT_OUT

PIVOT_LOCALE = "en-US"
_CROWD = 3
_YOU = re.compile(r"\b(?:you(?:rs?|rsel\w+)?|ye|thou|thee|thy|thine)\b", re.IGNORECASE)
_LETTERS = dict(zip("0123456789", "ghjkmnpqrs", strict=True))
_UNCHANGED = Finding(
    gate="unmended", severity="error", message="The correction changed nothing, so the text stays."
)


class Versions(NamedTuple):
    """Of all that a turn is made with. Its judge gets the same."""

    glossary: int = 0
    context: int = 0
    shared_glossary: int = 0

    @classmethod
    def of(cls, made: TurnGenerated) -> "Versions":
        return cls(made.glossary_version, made.context_version, made.shared_glossary_version)


@dataclass(frozen=True)
class Briefing:
    """One version of a project's glossary and context, with its present patterns and rules."""

    glossary: Glossary
    context: GameContext = field(default_factory=GameContext)
    patterns: tuple[str, ...] = ()
    versions: Versions = field(default_factory=Versions)
    rules: VerdictRules = field(default_factory=VerdictRules)
    screen: Screen = field(default_factory=Screen)

    def missed_since(self, earlier: "Briefing", job: Job) -> list[Finding]:
        """Where the job's last turn, made with an earlier glossary, does not follow this one."""
        text = job.turns[-1].made.text
        if earlier.versions == self.versions or text is None:
            return []
        known = earlier.check(job, text)
        missed = (f for f in self.check(job, text) if f not in known and f.gate != DRAFT_GATE)
        return [found.model_copy(update={"severity": "error"}) for found in missed]

    def check(self, job: Job, text: Text | None, *, by_model: bool = True) -> list[Finding]:
        """The code gates, for a turn or for a text that a person writes or is asked to approve."""
        if text is None:
            return [LEFT_OUT]
        if by_model and job.run.mending and job.run.stage == "judge" and text == job.text:
            return [_UNCHANGED]
        repeated = rejections.findings(job, text) if by_model else []
        found = gates.check(
            job.line,
            text,
            source_locale=job.source_locale,
            target_locale=job.locale,
            forms=job.forms,
            terms=self.glossary.for_pair(job.source_locale, job.locale),
            patterns=self.patterns,
            place=self._place(job),
            by_model=by_model,
        )
        # A person need not answer to a draft.
        return repeated + [each for each in found if by_model or each.gate != DRAFT_GATE]

    def boxed(self, job: Job, text: Text | None) -> tuple[BoxedText, ...]:
        place, markup = self._place(job), reader(job.line, self.patterns)
        texts = text.values() if isinstance(text, dict) else [text or ""]
        return tuple(filter(None, (place.boxed(markup.read(t)) for t in texts))) if place else ()

    def _place(self, job: Job) -> Place | None:
        """No player sees a pivot."""
        shown = job.role != "pivot"
        return self.screen.place(job.file, job.key, job.line, job.locale) if shown else None

    def has_terms(self, job: Job, *, drafts: bool = True) -> bool:
        terms = self.glossary.for_pair(job.source_locale, job.locale)
        sources = filter(None, (job.line.source, job.line.source_plural))
        return bool(terms.task_terms(sources, drafts=drafts))

    def style(self, locale: str) -> str | None:
        return next(filter(None, map(self.context.styles.get, _fallbacks(locale))), None)

    def to_translate(
        self, jobs: Sequence[Job], neighbours: Neighbours, pivots: Mapping[str, Text] | None = None
    ) -> Task:
        """With `pivots`, which holds an English text for each job, it translates from those."""
        extras = [_retry(job) | _from_pivot(job, (pivots or {}).get(job.id)) for job in jobs]
        source_locale = PIVOT_LOCALE if pivots else jobs[0].source_locale
        return self._task("translate", jobs, extras, neighbours, source_locale)

    def to_judge(
        self,
        jobs: Sequence[Job],
        neighbours: Neighbours,
        findings: Mapping[str, Sequence[Finding]],
    ) -> Task:
        extras = []
        for job in jobs:
            text = job.turns[-1].made.text
            warnings = tuple(finding.message for finding in findings[job.id])
            extras.append(
                {"text" if isinstance(text, str) else "forms": text, "warnings": warnings}
            )
        return self._task("judge", jobs, extras, neighbours, jobs[0].source_locale)

    def _task(
        self,
        stage: Stage,
        jobs: Sequence[Job],
        extras: Sequence[Mapping[str, Any]],
        neighbours: Neighbours,
        source_locale: str,
    ) -> Task:
        first = jobs[0]
        ids = _short_ids(jobs)
        parts = scenes.by_scene(jobs)
        numbers = {key: n for n, key in enumerate(parts, 1)} if len(parts) > 1 else {}
        lines = tuple(
            _line(job, short, {"scene": numbers.get(scenes.key(job)), **extra})
            for job, short, extra in zip(jobs, ids, extras, strict=True)
        )
        terms = self._terms(first.source_locale, first.locale, (job.line for job in jobs))
        if source_locale != first.source_locale:
            terms += self._terms(source_locale, first.locale, lines)
        cast = replace(self, context=telling.by_real_names(self.context, (j.line for j in jobs)))
        forms = forms_in(cast.context.address, first.locale)
        address = (
            TaskAddress(speaker=entry.speaker, addressee=entry.addressee, form=entry.form)
            for key, own in (parts.items() if forms else ())
            for pair, likely in _pairs(own, neighbours.get(key, {}), forms).items()
            if (entry := form_for(forms, *pair)) and (likely or not entry.draft)
        )
        speakers = set(map(_name, {line.speaker for line in lines}))
        cards = (as_told(card, speaks=_name(card.name) in speakers) for card in cast.cards(lines))
        return Task(
            task=stage,
            source_locale=source_locale,
            target_locale=first.locale,
            game=self.context.description or self.context.draft_description,
            style=self.style(first.locale),
            glossary=tuple(dict.fromkeys(terms)),
            characters=tuple(filter(None, cards)),
            address=tuple(dict.fromkeys(address)),
            **_setting(parts, neighbours),
            lines=lines,
            target_language=locales.display_name(first.locale),
            originals={short: job.line for short, job in zip(ids, jobs, strict=True)},
            patterns=self.patterns,
        )

    def _terms(
        self, source_locale: str, locale: str, lines: Iterable[Line | TaskLine]
    ) -> tuple[TaskTerm, ...]:
        sources = [text for line in lines for text in (line.source, line.source_plural) if text]
        return self.glossary.for_pair(source_locale, locale).task_terms(sources)

    def cards(self, lines: Sequence[Line | TaskLine]) -> tuple[Character, ...]:
        named = set(map(_name, {line.speaker for line in lines} | {n.addressee for n in lines}))
        return tuple(card for card in self.context.characters if _name(card.name) in named)


def _pairs(
    jobs: Sequence[Job], near: Near, forms: Mapping[tuple[str, str], Address]
) -> dict[tuple[str, str], bool]:
    """Where a line names no addressee, it may be anyone who speaks nearby in its scene.

    In a crowd such a pair is not likely, and not worth a draft's place in every call.
    """
    nearby = (*(job.line.speaker for job in jobs), *(line.speaker for line in near.values()))
    present = [*filter(None, dict.fromkeys(nearby))]
    pairs: dict[tuple[str, str], bool] = {}
    for who, addressee in dict.fromkeys((job.line.speaker, job.addressee) for job in jobs):
        for speaker in [who] if who else [NARRATOR, INTERFACE]:
            for name in ["", addressee] if addressee else ["", *present, PLAYER]:
                likely = bool(addressee) or name == PLAYER or len(present) < _CROWD
                pairs[speaker, name] = pairs.get((speaker, name)) or likely
    if (NARRATOR, PLAYER) in pairs and _needs_no_narrator(jobs, forms):
        pairs[NARRATOR, PLAYER] = pairs[NARRATOR, ""] = False
    return pairs


def _needs_no_narrator(jobs: Sequence[Job], forms: Mapping[tuple[str, str], Address]) -> bool:
    """With no "you", only a command can show a form, and the interface's is the same."""
    narrator, interface = (form_for(forms, voice, PLAYER) for voice in (NARRATOR, INTERFACE))
    if not narrator or not interface or narrator.form != interface.form:
        return False
    return locales.language(jobs[0].source_locale) == "en" and not any(
        job.line.speaker or job.addressee or _YOU.search(job.line.source)
        for job in jobs
        if job.line.speaker in (None, "", NARRATOR)
    )


def _name(name: str | None) -> str:
    return (name or "").strip().casefold()


def _fallbacks(locale: str) -> tuple[str, str]:
    return locale, locales.language(locale)


def _setting(parts: Mapping[scenes.SceneKey, list[Job]], neighbours: Neighbours) -> dict[str, Any]:
    """One scene is told at the top of the task, and several each under their number."""
    told = [
        (telling.scene(own[0].scene), scenes.around(own, neighbours.get(key, {})))
        for key, own in parts.items()
    ]
    if len(told) == 1:
        [(name, around)] = told
        return {"scene": name, **around}
    numbered = (
        TaskScene(scene=number, name=name, **around)
        for number, (name, around) in enumerate(told, 1)
        if name or any(around.values())
    )
    return {"scenes": tuple(numbered)}


def _short_ids(jobs: Sequence[Job]) -> list[str]:
    """Cheap in tokens, and with no order that a model could count along. None is a number."""
    ids: dict[str, None] = {}
    for job in jobs:
        head = job.segment[:1]
        short = _LETTERS.get(head, head) + job.segment[1:3]
        while short in ids:
            short += "x"
        ids[short] = None
    return list(ids)


def _line(job: Job, short: str, extra: Mapping[str, Any]) -> TaskLine:
    line = job.line
    facts = {
        "source": line.source,
        "source_plural": line.source_plural,
        "forms": job.forms or None,
        "speaker": line.speaker,
        "addressee": job.addressee,
        "context": telling.context(line, job.key, job.scene),
        "note": telling.note(line),
        "max_length": line.max_length,
        "instruction": job.run.instruction,
    }
    return TaskLine(id=short, **{**facts, **extra})


def _retry(job: Job) -> dict[str, Any]:
    extra: dict[str, Any] = {"before_edit": job.before_edit}
    if not job.run.bare:
        extra["similar"] = job.similar
    if turns := job.run_turns:
        # If the last reply left the line out, the turn before still says what to mend.
        last = next((turn for turn in reversed(turns) if turn.made.text is not None), turns[-1])
        extra["previous"] = last.made.text
        extra["critique"] = last.verdict and telling.critique(last.verdict)
    elif job.run.instruction or job.rejection_of(job.text):
        extra["previous"] = job.text
    extra["critique"] = rejections.critique(job, extra.get("previous"), extra.get("critique"))
    return extra


def _from_pivot(job: Job, pivot: Text | None) -> dict[str, Any]:
    if pivot is None:
        return {}
    texts = [pivot] if isinstance(pivot, str) else [pivot[form] for form in sorted(pivot)]
    plural = texts[-1] if job.line.source_plural else None
    return {"source": texts[0], "source_plural": plural, "original": job.line.source}
