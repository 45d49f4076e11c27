"""When the first lines' failures are reason enough to stop."""

from types import SimpleNamespace

from cotton_contracts.events.jobs import Finalized, TurnGenerated, VerdictRecorded
from cotton_contracts.values import Finding, Verdict
from cotton_domain.first_lines import FirstLines

PASS = Verdict(passed=True, score=9)
LOW = Verdict(passed=False, score=5, critique="Too stiff.")


def gate(name):
    finding = Finding(gate=name, severity="error", message=f"Mend the {name}.")
    return Verdict(passed=False, score=0, findings=(finding,))


class Watch:
    def __init__(self, mending=False):
        self.run = SimpleNamespace(mending=mending)
        self.lines, self.jobs = FirstLines(), {}

    def turn(self, numbers, verdict=None):
        for n in numbers:
            job = self.jobs.setdefault(n, SimpleNamespace(id=str(n), turns=[], run=self.run))
            job.turns.append(SimpleNamespace(verdict=verdict))
            self.lines.observe(job, TurnGenerated.model_construct())
            if verdict:
                judged = VerdictRecorded.model_construct(turn=len(job.turns), verdict=verdict)
                self.lines.observe(job, judged)
        return self.lines.finding("de")

    def end(self, numbers, reason):
        for n in numbers:
            job = self.jobs.setdefault(n, SimpleNamespace(id=str(n), turns=[], run=self.run))
            self.lines.observe(job, Finalized.model_construct(status="needs_review", reason=reason))
        return self.lines.finding("de")


def test_one_batch_of_ten_that_fails_twice_in_the_same_way_is_proof():
    watch = Watch()
    watch.turn([9], PASS)
    assert not watch.turn(range(9), gate("language")).proven
    finding = watch.turn(range(9), gate("language"))
    assert finding.proven
    assert finding.why == (
        "9 of the first 10 lines in de failed the language gate. For example: Mend the language."
    )


def test_lines_that_the_critique_mends_are_no_reason():
    watch = Watch()
    watch.turn(range(20), LOW)
    assert watch.turn(range(10), PASS) is None
    assert watch.lines.is_sound


def test_a_few_hard_lines_are_no_reason():
    watch = Watch()
    assert [watch.turn(range(9), LOW) for _ in range(3)] == [None] * 3


def test_lines_that_still_wait_for_the_judge_count_as_not_failed():
    watch = Watch()
    watch.turn(range(10), gate("tags"))
    watch.turn(range(10, 20))
    assert watch.turn(range(10), gate("tags")) is None


def test_different_faults_are_not_alike():
    watch = Watch()
    for _ in range(2):
        watch.turn(range(10), gate("tags"))
        found = watch.turn(range(10, 20), LOW)
    assert found is None


def test_lines_with_no_turn_left_need_not_fail_twice():
    single_turn = Watch()
    single_turn.turn(range(10), LOW)
    assert single_turn.end(range(10), "turn_limit").proven
    assert "content filter" in Watch().end(range(10), "filtered").why


def test_corrections_that_change_nothing_are_no_reason():
    watch = Watch(mending=True)
    watch.turn(range(30), gate("unmended"))
    assert watch.end(range(30), "turn_limit") is None
