import json

import pytest

from cotton_contracts.events.jobs import RunOpened
from cotton_contracts.tasks import Neighbour
from cotton_contracts.values import Address, Character, GameContext, Issue, Line, Term
from cotton_domain import verdict
from cotton_domain.briefing import Briefing
from cotton_domain.glossary import Glossary
from cotton_domain.scenes import in_order, neighbour_orders
from tests.domain.jobs import given, judge, new_job, reply, translate

HERE = ("scene.po", None)
BRIEFING = Briefing(
    Glossary(
        [
            Term(spellings={"en": ("Ember Blade",), "de": ("Glutklinge",)}),
            Term(spellings={"en": ("ferry",), "de": ("Fähre",)}),
        ]
    ),
    GameContext(
        characters=[Character(name=name, gender="female") for name in ("Ilsa", "Mira", "Oda")],
        address=[
            Address(locale="de", speaker="Ilsa", addressee="Mira", form="du"),
            Address(locale="de", speaker="Ilsa", addressee="Oda", form="Sie"),
            Address(locale="ru", speaker="Ilsa", addressee="Mira", form="ты"),
        ],
        styles={"de": "Knapp.", "ru": "Кратко."},
    ),
)


def sent(task):
    return json.loads(task.to_json())


def test_translator_and_judge_get_the_same_cards_and_only_those_that_the_lines_need():
    line = Line(source="I had the Ember Blade.", speaker="ILSA", addressee="Mira")
    job = new_job(line=line, locale="de-AT")
    first = sent(BRIEFING.to_translate([job], {}))
    translate(job)
    second = sent(BRIEFING.to_judge([job], {}, {job.id: []}))

    for task in (first, second):
        assert [card["name"] for card in task["characters"]] == ["Ilsa", "Mira"]
        assert task["address"] == [{"speaker": "Ilsa", "addressee": "Mira", "form": "du"}]
        assert [term["target"] for term in task["glossary"]] == ["Glutklinge"]
        assert task["style"] == "Knapp."
    assert second["lines"][0]["text"] == "Nimm es."


def test_a_line_with_no_addressee_gets_the_forms_for_those_who_speak_nearby():
    job = new_job(line=Line(source="Come.", speaker="Ilsa"), order=1)

    task = BRIEFING.to_translate([job], {HERE: {0: Neighbour(source="Where?", speaker="Oda")}})

    assert [entry.form for entry in task.address] == ["Sie"]


def test_a_retry_has_the_previous_text_and_its_critique_and_no_null():
    job = new_job()
    translate(job, "Nehmen.")
    judge(job, reply(5))

    [line] = sent(BRIEFING.to_translate([job], {}))["lines"]

    assert set(line) == {"id", "source", "previous", "critique"}
    assert line["previous"] == "Nehmen."
    assert "below 8" in line["critique"]


def test_ids_are_distinct_and_neighbours_stay_out_of_the_lines():
    jobs = [new_job(f"line {n}", order=n, job=f"job{n}") for n in (5, 6, 9)]
    orders = neighbour_orders(jobs, 2)

    task = BRIEFING.to_translate(jobs, {HERE: {n: Neighbour(source=str(n)) for n in orders}})

    assert len({line.id for line in task.lines}) == 3
    around = [[line.source for line in part] for part in (task.before, task.between, task.after)]
    assert around == [["3", "4"], ["7", "8"], ["10", "11"]]


def test_later_turns_have_fewer_neighbours():
    job = new_job(order=5)
    assert neighbour_orders([job], 2) == [3, 4, 6, 7]
    translate(job)
    assert neighbour_orders([job], 2) == [3, 4, 6, 7]

    judge(job, reply(5))
    assert neighbour_orders([job], 2) == [4]
    assert neighbour_orders([job, new_job(order=20)], 2) == [4, 18, 19, 21, 22]
    translate(job)
    assert neighbour_orders([job], 2) == [4]

    job.run.mending = True
    assert neighbour_orders([job], 2) == []


def test_each_of_several_scenes_keeps_its_own_name_neighbours_and_company():
    def said(speaker, scene, order, **facts):
        return new_job(line=Line(source="Hm.", speaker=speaker), scene=scene, order=order, **facts)

    jobs = [said("Ilsa", "inn", 1), said("Oda", "pier", 2), said("Mira", "inn", 3)]
    jobs.append(said("Oda", None, 0, file="z.po"))
    near = {("scene.po", "pier"): {4: Neighbour(source="Bye.")}}

    task = BRIEFING.to_translate(in_order(jobs), near)

    assert [line.scene for line in task.lines] == [1, 1, 2, 3]
    assert sent(task)["scenes"] == [
        {"scene": 1, "name": "inn"},
        {"scene": 2, "name": "pier", "after": [{"source": "Bye."}]},
    ]
    assert task.has_context and not {"scene", "before", "after"} & sent(task).keys()
    assert [entry.addressee for entry in task.address] == ["Mira"]


def test_a_line_that_a_reply_left_out_keeps_all_its_neighbours():
    job = new_job(order=5)
    translate(job, None)
    judge(job, reply(0))
    assert neighbour_orders([job], 2) == [3, 4, 6, 7]


def test_an_id_is_short_and_never_a_number():
    task = BRIEFING.to_translate([new_job(segment=s) for s in ("123f", "a234", "1e55")], {})
    assert [line.id for line in task.lines] == ["h23", "a23", "he5"]


@pytest.mark.parametrize(
    ("severity", "meaning", "starts"),
    [("major", True, "[major]"), ("minor", True, "The score"), ("major", False, "The meaning")],
)
def test_a_serious_issue_is_told_without_the_scores_that_follow_from_it(severity, meaning, starts):
    job = new_job()
    translate(job)
    issue = Issue(severity=severity, quote="es", comment="Feminine.")
    judge(job, reply(5, meaning=meaning, issues=[issue]))

    [line] = BRIEFING.to_translate([job], {}).lines

    assert line.critique.startswith(starts) and line.critique.endswith('"es": Feminine.')


@pytest.mark.parametrize(
    ("mending", "text", "judged"),
    [(True, "Nimm es.", False), (True, "Nimm sie.", True), (False, "Nimm es.", True)],
)
def test_a_mending_that_changes_nothing_needs_no_judge(mending, text, judged):
    job = new_job()
    translate(job, "Nimm es.")
    judge(job, reply())
    given(job, [RunOpened(job=job.id, author="a", instruction="Say sie.", mending=mending)])
    translate(job, text)

    assert (verdict.by_code(BRIEFING.check(job, text)) is None) == judged
    assert not BRIEFING.check(job, text, by_model=False)


@pytest.mark.parametrize(
    ("card", "told"),
    [
        ({"gender": "male", "draft": True}, [{"name": "Tov", "gender": "male"}]),
        ({"draft": True}, []),
        ({}, [{"name": "Tov", "voice": "slow"}]),
    ],
)
def test_a_drafted_voice_is_told_only_of_those_who_speak(card, told):
    cast = [Character(name="Mira", voice="curt", draft=True)]
    cast.append(Character(name="Tov", voice="slow", **card))
    job = new_job(line=Line(source="Go.", speaker="Mira", addressee="Tov"))

    task = Briefing(Glossary(), GameContext(characters=cast)).to_translate([job], {})

    assert sent(task)["characters"] == [{"name": "Mira", "voice": "curt"}, *told]


@pytest.mark.parametrize(
    ("facts", "narrator", "voices"),
    [
        ({"source": "The young guard waits."}, {}, ["interface"]),
        ({"source": "Your torch dies."}, {}, ["narrator", "interface"]),
        ({"line": Line(source="Run.", addressee="player")}, {}, ["narrator", "interface"]),
        ({"line": Line(source="Run.", speaker="narrator")}, {}, ["narrator"]),
        ({"source": "Tu cours.", "source_locale": "fr"}, {}, ["narrator", "interface"]),
        ({"source": "Run."}, {"form": "Ihr"}, ["narrator", "interface"]),
        ({"source": "Run."}, {"draft": False}, ["narrator", "interface"]),
    ],
)
def test_the_narrators_drafted_form_is_left_out_where_it_adds_nothing(facts, narrator, voices):
    drafted = {"locale": "de", "addressee": "player", "form": "du", "draft": True}
    forms = [Address(speaker="narrator", **drafted | narrator)]
    forms.append(Address(speaker="interface", **drafted))

    task = Briefing(Glossary(), GameContext(address=forms)).to_translate([new_job(**facts)], {})

    assert [entry.speaker for entry in task.address] == voices


@pytest.mark.parametrize(
    ("scene", "told"),
    [
        ("data/campaigns/sun/scenarios/01_Dawn.cfg", "scenarios/01_Dawn.cfg"),
        ("game/act1/inn.rpy", "game/act1/inn.rpy"),
        ("act1/town/inn/cellar", "act1/town/inn/cellar"),
    ],
)
def test_a_scene_that_is_a_long_path_is_told_by_its_end(scene, told):
    assert BRIEFING.to_translate([new_job(scene=scene)], {}).scene == told
