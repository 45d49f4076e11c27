"""The promises, held against the providers' own count. Each check yields its violations.

They read plain events, and share no code with the rules or the ledger that they check.
"""

import json
from collections import Counter, defaultdict

from cotton_contracts.events.calls import CallStarted, CredentialHalted, CredentialResumed
from cotton_contracts.events.jobs import (
    Approved,
    Finalized,
    JobCreated,
    JobHalted,
    JobReleased,
    JobResumed,
    JobRoleChanged,
    SourceChanged,
    TextEdited,
    TextRestored,
    TranslationCompleted,
    TurnGenerated,
    VerdictRecorded,
)
from cotton_contracts.events.operations import MessageSetAside
from cotton_contracts.events.projects import (
    BudgetSet,
    FileImported,
    FileRemoved,
    ProjectPaused,
    ProjectResumed,
)
from cotton_contracts.events.reading import LinesChecked, ReadingOpened, ScriptRead
from cotton_domain.lock import fingerprint
from tests.chaos.script import KEYS, LOCALES, PROVIDERS, REWORDED, good_text, turns_needed

_USABLE = (None, "no_usage")
_FROM_FAULTS = ("attempts", "filtered", "too_long", "cut_off", "judge_unreadable")
_READ_THROUGH = ("read", "name")
_GAME_FILES = {"cotton.toml", "cotton.lock", "cotton-glossary.csv", "cotton-cast.csv"}


def the_jobs_are_the_acknowledged_lines(seen):
    """After all patches and removals."""
    wanted = {
        ((project, file, key, locale), source)
        for (project, file), lines in seen.files.items()
        for key, source in lines.items()
        for locale in LOCALES
    }
    found = {(job.place, job.source) for job in seen.jobs.values() if job.role == "target"}
    yield from (f"{line} is missing" for line in wanted - found)
    yield from (f"{line} should not be there" for line in found - wanted)
    places = Counter(job.place for job in seen.jobs.values())
    yield from (f"{place} has {times} jobs" for place, times in places.items() if times > 1)


def an_import_is_all_or_nothing(seen):
    """No call starts while a file lacks some of its jobs."""
    jobs, active, imported = {}, defaultdict(set), {}
    changes = (FileImported, FileRemoved, JobCreated, JobRoleChanged)
    for event in seen.replay(jobs, *changes, CallStarted):
        if type(event) in (FileImported, FileRemoved):
            lines = getattr(event, "lines", 0)
            imported[seen.names[event.project], event.file] = lines * len(LOCALES)
        elif type(event) is CallStarted:
            for file, wanted in imported.items():
                if len(active[file]) != wanted:
                    yield f"{file} had {len(active[file])} of its {wanted} jobs"
            imported = {}
        else:
            own = active[jobs[event.job].place[:2]]
            (own.add if event.role == "target" else own.discard)(event.job)


def every_job_is_settled_exactly_once(seen):
    jobs, ends, announced = {}, Counter(), Counter()
    for event in seen.replay(jobs, Finalized, TranslationCompleted):
        job = jobs[event.job]
        if type(event) is TranslationCompleted:
            announced[event.job] -= 1
            continue
        ends[event.job, job.source] += 1
        if event.status == "translated":
            announced[event.job] += job.role == "target" and not event.advisory
            if event.text != good_text(job.source, job.line[0]):
                yield f"{event.job} has another line's or turn's text: {event.text!r}"
        elif not (
            turns_needed(job.source) == 3 or seen.garbled[job.line] or event.reason in _FROM_FAULTS
        ):
            yield f"{event.job} went to review for no cause: {event.reason}"
    yield from (f"{job} was finalized {times} times" for job, times in ends.items() if times > 1)
    for id_, job in jobs.items():
        # A person's text ends a run too.
        if job.role != "retired" and not ends[id_, job.source] and job.place not in seen.edits:
            yield f"{id_} was never finalized"
        if announced[id_]:
            yield f"{id_} was not announced once for each pass"
    steps = Counter((e.topic, e.job, e.turn) for e in seen.of(TurnGenerated, VerdictRecorded))
    yield from (f"{step} was recorded {times} times" for step, times in steps.items() if times > 1)
    yield from (f"set aside: {event.detail}" for event in seen.of(MessageSetAside))


def no_line_goes_to_a_person_for_a_crash(seen):
    """No line of the script kills a worker, so each would be innocent."""
    charged = set()
    answers = (TurnGenerated, VerdictRecorded, JobResumed, SourceChanged)
    for event in seen.of(JobReleased, Finalized, JobHalted, *answers):
        if type(event) in answers:
            charged.discard(event.job)
        elif type(event) is JobReleased:
            if event.cause == "crash" and event.used_attempt:
                charged.add(event.job)
            elif event.cause in ("judge_unreadable", "judge_mixed_up"):
                charged.discard(event.job)
        elif event.reason == "attempts" and event.job in charged:
            yield f"{event.job}: {event.detail}"


def a_pivot_is_built_on_only_if_it_passed(seen):
    """And then always, with the English of the present source."""
    jobs, passed = {}, {}
    for event in seen.replay(jobs, Finalized, TurnGenerated):
        job = jobs[event.job]
        if type(event) is Finalized:
            if job.line[0] not in LOCALES and event.status == "translated":
                passed[job.source] = event.text
        elif job.line[0] in LOCALES and event.pivot != passed.get(job.source):
            yield f"{event.job} was made from {event.pivot!r}"


def every_read_through_ends(seen):
    last = {(e.project, e.locale): e for e in seen.of(ReadingOpened, LinesChecked)}
    yield from (f"{at} is still open" for at, event in last.items() if type(event) is ReadingOpened)


def only_a_persons_text_is_approved_and_it_stands(seen):
    jobs, last = {}, {}
    for event in seen.replay(jobs, Finalized, TextEdited, TextRestored, Approved):
        place = jobs[event.job].place
        if type(event) is Approved and event.text != seen.edits.get(place):
            yield f"{place} was approved as {event.text!r}, which no person wrote"
        if not getattr(event, "advisory", False):
            last[place] = event
    for place, text in seen.edits.items():
        if type(event := last.get(place)) is not Approved or event.text != text:
            yield f"{place} should be approved as {text!r}, but has {event!r}"


def every_request_is_in_the_log_before_it_is_sent(seen):
    jobs = {}
    logged = {
        start.call: [jobs[line.job].line for line in start.lines if line.job in jobs]
        for start in seen.replay(jobs, CallStarted)
    }
    for request in seen.requests:
        start = seen.starts.get(request.call)
        if start is None or start.time.timestamp() > request.received:
            yield f"call {request.call} was not in the log"
        elif request.stage not in _READ_THROUGH and logged[start.call] != request.lines:
            yield f"call {start.call} carried other lines than the log says"
    for call, times in Counter(request.call for request in seen.requests).items():
        if times > 1:
            yield f"call {call} was sent {times} times, and logged once"
    for call in seen.starts.keys() - seen.ends.keys() - seen.abandoned.keys():
        yield f"call {call} is still open"


def a_games_text_goes_only_where_its_project_says(seen):
    for request in seen.requests:
        if start := seen.starts.get(request.call):
            project = seen.names[start.project]
            if request.projects != {project}:
                yield f"call {start.call} of {project} held text of {request.projects}"
            if (request.provider, request.key) != (PROVIDERS[project], KEYS[PROVIDERS[project]]):
                yield f"{start.call} of {project} went to {request.provider} with {request.key}"


def the_bill_is_between_settled_and_settled_plus_in_doubt(seen):
    for call, start in seen.starts.items():
        end, billed = seen.ends.get(call), seen.bills[call]
        if end and not end.in_doubt:
            if billed != end.cost:
                yield f"call {call} was billed {billed}, and settled at {end.cost}"
        elif billed > start.reserve:
            yield f"call {call} was billed {billed}, over its reserve of {start.reserve}"
    settled, in_doubt, billed = seen.audited.cost, seen.audited.in_doubt, seen.bills.total()
    if not settled <= billed <= settled + in_doubt:
        yield f"the bill is {billed}, and the audit says {settled} with {in_doubt} in doubt"


def _put_off(seen):
    """For a line as a `read` call has it: when a reading last ended without it."""
    jobs = {}
    return {
        (None, jobs[job].source): event.time
        for event in seen.replay(jobs, ScriptRead)
        for segment in event.put_off
        if (job := f"{segment}.{LOCALES[0]}") in jobs
    }


def only_calls_in_flight_are_repeated(seen):
    """A line gets the usable replies that its script needs, and a garbled one costs it a turn.

    A name is asked once for each locale. A line is read once, unless its file was removed or
    patched during the reading.
    """
    answered, put_off = Counter(), _put_off(seen)
    for request in seen.requests:
        if request.fault in _USABLE and not seen.lost_to_a_crash(request.call):
            start = seen.starts.get(request.call)
            for line in request.lines:
                dropped = start and line in put_off and start.time < put_off[line]
                answered[request.stage, line] += not dropped
    for (stage, line), times in answered.items():
        needed = {"name": 1, "read": 1 + (REWORDED in line[1])}
        if times > needed.get(stage, turns_needed(line[1]) + seen.garbled[line]):
            yield f"{line} was paid {times} times at the stage {stage}"


def no_budget_is_exceeded(seen):
    limits, spent = {}, Counter()
    for event in seen.of(BudgetSet, CallStarted):
        if type(event) is BudgetSet:
            limits[event.project] = event.limit
            continue
        spent[event.project] += seen.bills[event.call]
        if (limit := limits.get(event.project)) is not None and spent[event.project] > limit:
            yield f"with call {event.call} the bill is {spent[event.project]}, over {limit}"


def in_flight(seen):
    """At each request's arrival, how many its provider holds whose caller has not given up."""
    changes, held = [], Counter()
    for request in seen.requests:
        call, until = request.call, request.finished or float("inf")
        if seen.lost_to_a_crash(call) or request.fault == "hang":
            ends = filter(None, (seen.abandoned.get(call), seen.ends.get(call)))
            until = min([until, *(end.time.timestamp() for end in ends)])
        if request.received < until:
            changes += [(request.received, 1, call, request.key), (until, -1, call, request.key)]
    for _, change, call, key in sorted(changes):
        held[key] += change
        if change > 0:
            yield call, held[key]


def the_concurrency_limit_holds(seen):
    for call, held in in_flight(seen):
        if held > seen.concurrency:
            yield f"call {call} made {held} in flight"


def _started_while_stopped(seen, stop, go_on, scope):
    stopped = set()
    for event in seen.of(stop, go_on, CallStarted):
        if type(event) is not CallStarted:
            (stopped.add if type(event) is stop else stopped.discard)(getattr(event, scope))
        elif getattr(event, scope) in stopped:
            yield f"call {event.call} started after {stop.__name__}"


def no_call_starts_on_a_halted_credential(seen):
    return _started_while_stopped(seen, CredentialHalted, CredentialResumed, "credential")


def a_paused_project_spends_nothing(seen):
    """By the log, and by the clock of whoever paused it."""
    yield from _started_while_stopped(seen, ProjectPaused, ProjectResumed, "project")
    for request in seen.requests:
        start = seen.starts.get(request.call)
        for project, began, ended in seen.pauses if start else ():
            within = request.received < ended and began < start.time.timestamp()
            if within and project in request.projects:
                yield f"call {request.call} was made during a pause of {project}"


def a_removed_line_is_not_translated(seen):
    jobs = {}
    for start in seen.replay(jobs, CallStarted):
        if any(line.job in jobs and jobs[line.job].role == "retired" for line in start.lines):
            yield f"call {start.call} has a line that was removed"


def a_broken_export_leaves_the_game_whole(seen):
    """A model's text that the lock lacks would pass for a person's in the next clone."""
    for number, checkout in enumerate(seen.checkouts):
        files = dict(checkout.files)
        try:
            texts = {
                locale: json.loads(files.pop(f"locales/{locale}.json", "{}"))
                for locale in ("en", *LOCALES)
            }
        except ValueError as error:
            yield f"checkout {number} has a torn file: {error}"
            continue
        if texts.pop("en") != checkout.sources:
            yield f"checkout {number} has another source"
        if not checkout.by_hand.items() <= texts["de"].items():
            yield f"checkout {number} lacks a person's text"
        own = {*checkout.by_hand.values(), *checkout.sources.values(), ""}
        for text in {text for each in texts.values() for text in each.values()} - own:
            if fingerprint(text) not in files.get("cotton.lock", ""):
                yield f"checkout {number} has no entry in its lock for {text!r}"
        if checkout.after_success and (strays := files.keys() - _GAME_FILES):
            yield f"checkout {number} is left with {sorted(strays)}"


def a_restore_is_all_or_nothing(seen):
    for number, restore in enumerate(seen.restores):
        if restore.after_the_kill not in (b"", restore.backup):
            yield f"restore {number} left a part of the log"
        if restore.in_the_end != restore.backup:
            yield f"restore {number} could not be made again"


def live_views_equal_rebuilt_ones(seen):
    for table, (live, rebuilt) in seen.changed_by_rebuild.items():
        yield f"{table} had {live}, and has {rebuilt}"


CHECKS = (
    the_jobs_are_the_acknowledged_lines,
    an_import_is_all_or_nothing,
    every_job_is_settled_exactly_once,
    no_line_goes_to_a_person_for_a_crash,
    a_pivot_is_built_on_only_if_it_passed,
    every_read_through_ends,
    only_a_persons_text_is_approved_and_it_stands,
    every_request_is_in_the_log_before_it_is_sent,
    a_games_text_goes_only_where_its_project_says,
    the_bill_is_between_settled_and_settled_plus_in_doubt,
    only_calls_in_flight_are_repeated,
    no_budget_is_exceeded,
    the_concurrency_limit_holds,
    no_call_starts_on_a_halted_credential,
    a_paused_project_spends_nothing,
    a_removed_line_is_not_translated,
    a_broken_export_leaves_the_game_whole,
    a_restore_is_all_or_nothing,
    live_views_equal_rebuilt_ones,
)


def violations(seen):
    """By the name of each check that found any."""
    return {check.__name__: found for check in CHECKS if (found := list(check(seen)))}
