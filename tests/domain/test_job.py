from dataclasses import replace
from datetime import timedelta

import pytest

from cotton_contracts.events import now
from cotton_contracts.events.jobs import (
    Approved,
    JobReleased,
    JobRoleChanged,
    Rejected,
    RunOpened,
    SourceChanged,
    TextEdited,
)
from cotton_contracts.values import Finding, Line
from cotton_domain import verdict
from cotton_domain.job import faults, pivot, turns
from tests.domain.jobs import RULES, enter, given, judge, names, new_job, reply, translate, turn

BROKEN = verdict.by_code([Finding(gate="tags", severity="error", message="Close <b>.")])


def fail(job, outcome, **facts):
    failed = faults.FailedCall(enter(job), outcome, now(), **facts)
    return given(job, faults.call_failed(job, failed, 0, RULES))


def crash(job, times=1):
    for _ in range(times):
        given(job, faults.abandon(job, enter(job), 0))


def test_a_pass_finalizes_with_text_status_score_and_turns_together():
    job = new_job()
    assert names(translate(job)) == ["TurnGenerated"]

    recorded, finalized, completed = judge(job, reply(9))

    assert (recorded.glossary_version, recorded.context_version) == (3, 2)
    assert (finalized.status, finalized.text, finalized.score) == ("translated", "Nimm es.", 9)
    assert finalized.turns == 1
    assert names([completed]) == ["TranslationCompleted"]


def test_a_fail_gets_another_turn_and_completes_nothing():
    job = new_job()
    translate(job)

    assert names(judge(job, reply(10, glossary=False))) == ["VerdictRecorded"]
    assert (job.status, job.run.stage, job.run.attempts_used) == ("draft", "translate", 0)


def test_at_the_turn_limit_the_best_candidate_goes_to_review_not_the_last():
    job = new_job()
    for text, score in [("eins", 5), ("zwei", 7), ("drei", 6)]:
        translate(job, text)
        last = judge(job, reply(score))

    assert names(last) == ["VerdictRecorded", "Finalized"]
    assert (job.status, job.reason, job.text, job.score) == (
        "needs_review",
        "turn_limit",
        "zwei",
        7,
    )


def test_text_that_would_break_the_game_is_the_last_choice():
    job = new_job()
    translate(job, "heil")
    judge(job, reply(10, meaning=False))
    for _ in range(2):
        translate(job, "<b>kaputt")
        given(job, turns.record_verdict(job, BROKEN, RULES))

    assert (job.status, job.text) == ("needs_review", "heil")


def test_the_cost_ceiling_ends_a_run_before_the_turn_limit():
    job = new_job()
    translate(job, cost=100)

    judge(job, reply(5), replace(RULES, job_ceiling=100))

    assert (job.status, job.reason, job.text) == ("needs_review", "cost_ceiling", "Nimm es.")


def test_an_unreadable_verdict_is_asked_once_more_and_then_goes_to_review():
    job = new_job()
    translate(job)

    assert names(judge(job, None)) == ["JobReleased"]
    assert names(judge(job, None)) == ["VerdictRecorded", "Finalized"]
    assert (job.status, job.reason, job.score) == ("needs_review", "judge_unreadable", None)


def test_a_verdict_is_recorded_once_for_a_turn():
    job = new_job()
    translate(job)
    call = enter(job)
    failed = verdict.aggregate([], reply(5), RULES)
    given(job, turns.record_verdict(job, failed, RULES, call=call))

    assert turns.record_verdict(job, failed, RULES, call=call) == []
    assert turns.record_verdict(job, BROKEN, RULES) == []


def test_a_job_refuses_a_second_open_call():
    job = new_job()
    enter(job)

    assert turns.enter(job, "translate", "other", "worker", RULES) == []


@pytest.mark.parametrize("stage", ["translate", "judge"])
def test_a_finalized_halted_or_retired_job_cannot_be_entered(stage):
    done, halted, retired = new_job(), new_job(), new_job()
    translate(done)
    judge(done, reply())
    given(halted, faults.halt(halted, "quota", None))
    retired.apply(JobRoleChanged(job=retired.id, role="retired"))

    for job in (done, halted, retired):
        assert turns.enter(job, stage, "call", "worker", RULES) == []


def test_crashes_use_up_attempts_and_a_request_opens_a_new_run():
    job = new_job()
    crash(job, 2)
    [entered] = turns.enter(job, "translate", "call", "worker", RULES)
    crash(job)

    assert entered.attempt == 3
    assert not turns.can_enter(job, "translate", RULES)
    job.apply(RunOpened(job=job.id, author="lead"))
    assert turns.can_enter(job, "translate", RULES)


def test_the_reply_to_an_abandoned_call_makes_no_turn():
    job = new_job()
    call = enter(job)
    given(job, faults.abandon(job, call, 0))
    enter(job)

    assert turn(job, call, "zu spät") == []


@pytest.mark.parametrize("outcome", ["rate_limited", "quota", "auth", "config", "transport"])
def test_trouble_that_every_line_has_uses_no_attempt(outcome):
    job = new_job()
    for _ in range(5):
        fail(job, outcome)

    assert (job.status, job.run.attempts_used, job.turns) == ("draft", 0, [])


def test_a_line_that_fails_alone_on_a_healthy_endpoint_uses_an_attempt_and_backs_off():
    job = new_job()
    [first] = fail(job, "transport")
    healthy = now() + timedelta(seconds=1)
    [shared] = fail(job, "transport", lines=10, healthy_at=healthy)
    [alone] = fail(job, "transport", healthy_at=healthy)

    assert (shared.used_attempt, shared.batch_limit, alone.used_attempt) == (False, 5, True)
    assert alone.not_before - alone.time > first.not_before - first.time > timedelta(0)


@pytest.mark.parametrize("outcome", ["filtered", "too_long"])
def test_a_refused_batch_is_split_and_only_the_line_alone_goes_to_review(outcome):
    job = new_job()
    fail(job, outcome, lines=20)
    assert (job.status, job.run.batch_limit) == ("draft", 10)
    fail(job, outcome, had_context=True)
    assert (job.status, job.run.bare) == ("draft", True)
    fail(job, outcome)

    assert (job.status, job.reason, job.run.attempts_used) == ("needs_review", outcome, 0)


def test_a_cut_off_line_gets_a_higher_cap_once():
    job = new_job()
    fail(job, "cut_off")
    assert job.run.roomy
    fail(job, "cut_off")

    assert (job.status, job.reason) == ("needs_review", "cut_off")


def test_a_job_halted_before_its_verdict_resumes_at_the_verdict_with_fresh_attempts():
    job = new_job()
    translate(job)
    crash(job, 2)
    given(job, faults.halt(job, "quota", "no credit", "default", 0))
    assert job.status == "needs_credential"

    given(job, faults.resume(job, "operator"))

    assert (job.status, job.run.stage, job.run.attempts_used) == ("draft", "judge", 0)
    assert faults.resume(job, "operator") == []


def die(job, **company):
    given(job, faults.abandon(job, enter(job), 0, **company))
    return job.run.attempts_used


def test_a_line_that_kills_its_workers_is_narrowed_down_before_it_pays():
    job, sizes = new_job(), []
    while job.run.attempts_used < RULES.max_attempts:
        sizes.append(job.run.batch_limit or 20)
        die(job, lines=sizes[-1], calls=8)
    assert sizes == [20, 20, 5, 1, 1, 1]


def test_a_death_among_other_calls_counts_only_against_a_line_that_keeps_dying():
    job = new_job()
    assert [die(job, calls=2) for _ in range(4)] == [0, 0, 1, 2]


def test_an_answer_clears_a_line_of_its_workers_deaths():
    job = new_job()
    crash(job, 2)
    translate(job)
    assert (job.run.attempts_used, die(job, calls=2)) == (0, 0)


def test_the_sweeper_queues_a_job_with_attempts_left():
    job = new_job()
    crash(job, 2)
    given(job, faults.sweep(job, RULES))

    assert turns.can_enter(job, "translate", RULES)


def test_the_sweeper_gives_a_spent_job_with_a_result_to_a_reviewer():
    job = new_job()
    translate(job)
    crash(job, 3)
    given(job, faults.sweep(job, RULES))

    assert (job.status, job.reason, job.text) == ("needs_review", "attempts", "Nimm es.")


def test_the_sweeper_gives_a_spent_job_with_no_result_to_an_operator():
    job = new_job()
    crash(job, 3)
    [halted] = given(job, faults.sweep(job, RULES))

    assert (job.status, halted.credential) == ("needs_credential", None)
    assert "no result" in job.detail


def test_a_late_turn_is_only_a_candidate_beside_a_persons_text():
    job = new_job()
    call = enter(job)
    job.apply(TextEdited(job=job.id, text="Hau ab!", author="reviewer"))

    given(job, turn(job, call, "Geh weg."))

    assert (job.text, job.working, job.turns[0].made.text) == ("Hau ab!", False, "Geh weg.")


def test_a_forced_run_leaves_a_persons_text_and_approval():
    job = new_job()
    job.apply(Approved(job=job.id, text="Hau ab!", author="reviewer"))
    job.apply(RunOpened(job=job.id, author="lead"))
    translate(job, "Geh weg.")

    assert names(judge(job, reply())) == ["VerdictRecorded", "Finalized"]
    assert (job.status, job.text, job.working) == ("approved", "Hau ab!", False)


def test_a_rejected_machine_text_can_be_replaced():
    job = new_job()
    translate(job)
    judge(job, reply())
    job.apply(Approved(job=job.id, text=job.text, author="reviewer"))
    job.apply(Rejected(job=job.id, author="lead"))
    job.apply(RunOpened(job=job.id, author="lead"))
    translate(job, "Nimm sie.")
    judge(job, reply())

    assert (job.status, job.text) == ("translated", "Nimm sie.")


def test_a_reply_for_the_old_source_is_not_a_turn_of_the_new_one():
    job = new_job()
    call = enter(job)
    job.apply(SourceChanged(job=job.id, line=Line(source="Leave it.")))

    given(job, turn(job, call, "Nimm es.", cost=7))

    assert (job.turns, job.cost, job.run.cost) == ([], 7, 0)
    assert turns.can_enter(job, "translate", RULES)


def test_only_a_pivot_that_passed_is_built_on_and_it_completes_no_job():
    job = new_job("Prends.")
    good, bad = (new_job("Prends.", locale="en-US", role="pivot") for _ in range(2))
    assert pivot.must_wait(good)
    translate(good, "Take it.")
    assert names(judge(good, reply())) == ["VerdictRecorded", "Finalized"]
    for _ in range(3):
        translate(bad, "Leave it.")
        judge(bad, reply(3))

    assert (pivot.usable_text(job, good), pivot.usable_text(job, bad)) == ("Take it.", None)
    assert not pivot.must_wait(bad)


@pytest.mark.parametrize("cause", ["judge_unreadable", "judge_mixed_up"])
def test_an_answer_with_no_verdict_gives_back_the_attempt_that_a_crash_took(cause):
    job = new_job()
    translate(job)
    job.apply(JobReleased(job=job.id, cause="crash", used_attempt=True))
    job.apply(JobReleased(job=job.id, cause="transport", used_attempt=True))

    job.apply(JobReleased(job=job.id, cause=cause))

    assert (job.run.attempts_used, job.run.deaths) == (1, 0)
