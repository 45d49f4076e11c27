"""What a person's action does to a job."""

from functools import partial

import pytest
from pydantic import TypeAdapter

from cotton_adapters.http_problems import error_of, problem_of
from cotton_contracts.api.actions import Action
from cotton_contracts.events import jobs as events
from cotton_contracts.values import Issue, Line, Term, Verdict
from cotton_domain import errors
from cotton_domain.briefing import Briefing
from cotton_domain.glossary import Glossary
from cotton_domain.highlights import Marker
from cotton_domain.job import fold, history, turns
from cotton_domain.job.review import Review, retry_in_bulk
from cotton_domain.rules import Rules

ACTION = TypeAdapter(Action)
FERRY = Term(spellings={"en": ("ferry",), "de": ("Fähre",)})
BRIEFING = Briefing(Glossary([FERRY]))
GOOD, BETTER = "Die Fähre kostet {toll}.", "Die Fähre nimmt {toll}."
NO_TERM, BROKEN = "Das Boot kostet {toll}.", "Die Fähre kostet {Maut}."


class Story:
    """A job's events, as they come about."""

    def __init__(self, source="The ferry costs {toll}.", locale="de", **line):
        names = dict.fromkeys(("job", "workspace", "project", "segment", "file", "key"), "j")
        line = Line(source=source, **line)
        self.events = [events.JobCreated(**names, source_locale="en", locale=locale, line=line)]

    @property
    def job(self):
        return fold(self.events)

    def machine(self, text, passed=True):
        rules, made = Rules(), {"model": "m", "glossary_version": 0, "context_version": 0}
        self.events += turns.enter(self.job, "translate", "a", "w", rules)
        self.events += turns.record_turn(self.job, text, call="a", **made)
        self.events += turns.record_verdict(self.job, Verdict(passed=passed, score=9), rules)
        return self

    def act(self, action, request=None, by="ana", **facts):
        seen = {} if action == "undo" else {"revision": self.job.revision}
        return self.wish(ACTION.validate_python({"action": action} | seen | facts), request, by)

    def wish(self, asked, request=None, by="ana"):
        review = Review(by, partial(BRIEFING.check, by_model=False), request)
        new = review.decide(self.job, self.events, asked)
        self.events += new
        return new


def test_an_edit_is_an_event_with_its_author_and_still_needs_approving():
    story = Story().machine(GOOD)
    [edited] = story.act("edit", text=BETTER)
    assert (edited.author, story.job.text, story.job.status) == ("ana", BETTER, "needs_review")


def test_an_approval_belongs_to_one_exact_text():
    story = Story().machine(GOOD)
    [approved] = story.act("approve")
    assert (approved.text, story.job.author, story.job.approver) == (GOOD, None, "ana")
    assert story.act("approve") == story.act("edit", text=GOOD) == []
    story.act("edit", text=BETTER)
    assert (story.job.status, story.job.approver) == ("needs_review", None)


@pytest.mark.parametrize(
    "action",
    [
        *({"action": name} for name in ("approve", "reject", "retry", "keep")),
        {"action": "edit", "text": GOOD},
        {"action": "choose", "turn": 1},
        {"action": "restore", "version": 5},
        {"action": "comment", "comment": "Fine."},
    ],
)
def test_an_action_on_a_text_that_has_changed_is_a_conflict(action):
    story = Story().machine(GOOD)
    seen = story.job.revision
    story.act("edit", text=BETTER)
    with pytest.raises(errors.ConflictError):
        story.act(**action, revision=seen)


@pytest.mark.parametrize(
    "action",
    [{"action": "approve"}, {"action": "choose", "turn": 1}, {"action": "edit", "text": ""}],
)
def test_no_waiver_gets_a_text_past_an_error(action):
    story = Story()
    for _ in range(3):
        story.machine(BROKEN, passed=False)
    with pytest.raises(errors.GateError) as raised:
        story.act(**action, waiver="It is fine.")
    assert raised.value.findings[0].severity == "error"


def test_a_warning_needs_a_waiver_only_for_what_the_person_typed_and_only_once():
    assert Story().machine(NO_TERM).act("edit", text=NO_TERM, approve=True)
    story = Story().machine(GOOD)
    with pytest.raises(errors.WaiverNeededError, match="Fähre"):
        story.act("edit", text=NO_TERM, waiver="  ")
    [edited] = story.act("edit", text=NO_TERM, waiver="He never says ferry.")
    assert edited.waiver == "He never says ferry."
    assert story.act("approve")


@pytest.mark.parametrize(("mended", "last"), [(GOOD, "retried"), (BROKEN, "candidate")])
def test_a_failed_correction_is_a_candidate_only_if_it_changed_the_text(mended, last):
    story = Story().machine(GOOD)
    story.events.append(events.RunOpened(job=story.job.id, author="read-through", mending=True))
    story.machine(mended, passed=False)

    assert (story.job.text, story.job.status) == (GOOD, "translated")
    assert [entry.kind for entry in history.entries(story.events)][-1] == last


def test_a_forced_run_only_adds_a_candidate_and_history_restores_either_text():
    story = Story().machine(GOOD)
    story.act("edit", text=BETTER, approve=True)
    [opened] = story.act("retry", instruction="Shorter.")
    assert opened.urgent and story.act("retry", instruction="Shorter.") == []
    story.machine("Fähre: {toll}.")
    assert (story.job.text, story.job.status) == (BETTER, "approved")
    assert list(history.instructions(story.events)) == [None, "Shorter."]

    past = {entry.kind: entry for entry in history.entries(story.events)}
    assert list(past) == ["created", "translated", "approved", "retried", "candidate"]
    for kind, origin in (("candidate", "turn"), ("approved", "person")):
        story.act("restore", version=past[kind].version)
        assert (story.job.text, story.job.origin) == (past[kind].text, origin)


@pytest.mark.parametrize(
    "action",
    [
        {"action": "approve"},
        {"action": "reject"},
        *({"action": "choose", "turn": turn} for turn in (-1, 0, 1)),
        *({"action": "restore", "version": version} for version in (0, 1, 2)),
    ],
)
def test_a_text_that_does_not_exist_cannot_be_acted_on(action):
    with pytest.raises(errors.InputError, match=r"no t(ext|ranslation)"):
        Story().act(**action)


def test_a_line_kept_as_it_is_ends_its_run_and_no_bulk_retry_takes_it_up():
    story = Story("/warp home")
    story.act("keep")
    job = story.job
    assert (job.text, job.status, job.working) == ("/warp home", "approved", False)
    assert retry_in_bulk(job, "ana", None) == []


def test_a_kept_plural_has_every_form_and_the_number_where_the_language_needs_it():
    story = Story("One XP", locale="ru", source_plural="%d XP")
    story.act("keep")
    assert story.job.text == {"one": "%d XP", "few": "%d XP", "many": "%d XP"}


def test_a_bulk_retry_is_not_urgent_and_does_not_restart_a_run():
    assert retry_in_bulk(Story().job, "ana", None) == []
    [opened] = retry_in_bulk(Story().machine(GOOD).job, "ana", "Shorter.")
    assert (opened.urgent, opened.instruction) == (False, "Shorter.")


def test_a_request_that_is_in_the_log_adds_nothing_when_it_comes_again():
    story = Story().machine(GOOD)
    assert story.act("comment", "first", comment="Hm.")
    assert not story.act("comment", "first", comment="Hm.")
    assert story.act("comment", "second", comment="Hm.")


def test_spans_count_code_points_and_a_quote_prefers_the_whole_word():
    text = "🙂 sieben Fähren, sie kosten {toll}."
    issues = [Issue(quote=quote, severity="minor") for quote in ("(", "", "sie", "KOSTEN")]
    spans = Marker(Story().job, BRIEFING).text(text, issues)
    assert [(span.kind, text[span.start : span.end], span.index) for span in spans] == [
        ("placeholder", "{toll}", None),
        ("term", "Fähren", 0),
        ("quote", "sie", 2),
        ("quote", "kosten", 3),
    ]
    assert spans[2].start == text.index("sie ")


@pytest.mark.parametrize(
    "kind", [kind for kind in vars(errors).values() if getattr(kind, "exit_code", None)]
)
def test_a_client_raises_the_error_that_the_server_had(kind):
    facts = {errors.FileError: ("a.po", "a broken entry", 7), errors.ClashError: ("Why.", "Theirs")}
    error = kind(*facts.get(kind, ["Why."]))
    again = error_of(problem_of(error))
    assert (type(again), str(again), vars(again)) == (kind, str(error), vars(error))
