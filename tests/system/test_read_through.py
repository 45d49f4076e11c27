"""The read-through, from an import through the API to what the workers send."""

import time
from dataclasses import replace

import pytest

from cotton_adapters.scripted import faults
from cotton_adapters.scripted.replies import assessment, default_translation
from cotton_contracts.events.calls import CallSettled, CallStarted
from cotton_contracts.events.operations import MessageSetAside
from cotton_contracts.events.reading import ScriptRead
from cotton_embedded import services
from tests.intake.studio import Studio, ok
from tests.support.cluster import eventually
from tests.support.derived import changed_by_a_rebuild

SCRIPT = """key,scene,speaker,source
a,gate,Tov,Who goes there?
b,gate,Mira,You may carry the Ember Blade.
c,hall,Tov,I lost the Ember Blade at the door.
"""
NAMES = {"de": "Glutklinge", "fr": "Tranchebraise"}


def read(task):
    mine = [line["id"] for line in task["lines"] if line.get("speaker") == "Mira"]
    found = ("the Ember Blade", "Ember Blades", "Frost Axe", "door", "Stone Crown")
    return {
        "terms": [{"source": source, "kind": "thing"} for source in found],
        "characters": [{"name": "Mira", "gender": "female"}, {"name": "Nobody", "gender": "male"}],
        "lines": [{"id": line, "addressee": "Tov"} for line in mine],
    }


def name(task):
    target = NAMES[task["target_locale"]]
    return {
        "terms": [
            {"source": t["source"], "target": target if "Ember" in t["source"] else "Steinkrone"}
            for t in task.get("terms", ())
        ],
        "address": [{**pair, "form": "du"} for pair in task.get("pairs", ())],
    }


class Game(Studio):
    def __init__(self, api, cluster):
        super().__init__(api, cluster)
        self.provider, self.tasks = cluster.provider, cluster.provider.books.tasks
        self.provider.read, self.provider.name = read, name

    def play(self, script=SCRIPT, **options):
        self.add({"game.csv": script}, **{"read_through": True} | options)
        return self.ended()

    def ended(self):
        return eventually(lambda: (now := self.status())["working"] == 0 and now)

    def stages(self):
        return [request.stage for request in self.provider.books.requests]


@pytest.fixture
def game(api, cluster):
    cluster.start()
    yield Game(api, cluster)
    assert not cluster.events(MessageSetAside)


def test_it_reads_once_names_each_locale_and_a_patch_reads_only_what_is_new(game):
    guess = game.add({"game.csv": SCRIPT}, to=NAMES, read_through=True, dry_run=True)["estimate"]
    assert game.play(to=NAMES)["counts"]["translated"] == 6
    assert guess["calls"]["low"] <= len(game.stages()) <= guess["calls"]["high"]
    assert (len(game.tasks("read")), len(game.tasks("name"))) == (1, 2)
    assert {t["source"] for task in game.tasks("name") for t in task["terms"]} == {"Ember Blade"}
    for task in game.tasks("translate") + game.tasks("judge"):
        target = NAMES[task["target_locale"]]
        assert task["glossary"] == [{"source": "Ember Blade", "target": target, "rule": "required"}]
        assert task["characters"] == [{"name": "Mira", "gender": "female"}]
        assert task["address"] == [{"speaker": "Mira", "addressee": "Tov", "form": "du"}]
        assert [line.get("addressee") for line in task["lines"]] == [None, "Tov", None]
    calls = len(game.stages())
    game.play(to=NAMES)
    assert len(game.stages()) == calls
    game.play(SCRIPT + "d,hall,Mira,The Ember Blade cut the Stone Crown.\n", to=NAMES)
    assert [len(task["lines"]) for task in game.tasks("read")] == [3, 1]
    assert [t["source"] for t in game.tasks("name")[-1]["terms"]] == ["Stone Crown"]
    assert "Glutklinge Steinkrone" in game.job("The Ember Blade cut the Stone Crown.").text
    purposes = [start.purpose for start in game.cluster.events(CallStarted)]
    assert sorted(purposes) == sorted(game.stages())
    assert not changed_by_a_rebuild(game.store)


@pytest.mark.slow
def test_a_persons_term_and_the_games_own_translation_decide_first(game):
    script = "key,en,de\na,Ember Blade,Aschenklinge\nb,Take the Ember Blade and the Stone Crown.,\n"
    game.play(script, glossary="en,de\nStone Crown,Felskrone\n")
    assert not any("terms" in task for task in game.tasks("name"))
    [task] = game.tasks("translate")
    assert [term["target"] for term in task["glossary"]] == ["Aschenklinge", "Felskrone"]


@pytest.mark.parametrize("mend_passes", [True, False])
def test_a_line_that_departs_is_mended_once_and_never_goes_to_review(game, mend_passes):
    def translate(task, line):
        astray = "lost" in line["source"] and "instruction" not in line
        return "Ich verlor das Schwert an der Tür." if astray else default_translation(task, line)

    game.provider.translate = translate
    game.provider.judge = lambda task, line: assessment(
        meaning=mend_passes or "instruction" not in line
    )
    status = game.play()
    assert (status["counts"]["translated"], status["reading"]["mended"]) == (3, 1)
    [line] = game.tasks("translate")[-1]["lines"]
    assert "Schwert" in line["previous"] and "Glutklinge" in line["instruction"]
    assert ("Glutklinge" in game.job(line["source"]).text) == mend_passes
    assert len(game.tasks("translate")) == 2
    left = ok(game.http.get("/projects/default/drafts/departures"))["items"]
    assert [each["subject"] for each in left] == ([] if mend_passes else ["Ember Blade"])


def test_a_mending_that_changes_nothing_is_not_judged_again(game):
    def translate(task, line):
        astray = "lost" in line["source"]
        return "Ich verlor sie an der Tür." if astray else default_translation(task, line)

    game.provider.translate = translate
    assert game.play()["counts"]["translated"] == 3
    assert game.stages() == ["read", "name", "translate", "judge", "translate"]
    job = game.job("I lost the Ember Blade at the door.")
    assert (job.text, job.score) == ("Ich verlor sie an der Tür.", 10)


@pytest.mark.parametrize("content, reads, unread", [("{}", 1, 0), ("I cannot.", 2, 3)])
def test_an_empty_or_unusable_reply_holds_nothing_up(game, content, reads, unread):
    bad = faults.Fault("bad", content=content)
    game.provider.fault = lambda request: bad if request.stage in ("read", "name") else None
    status = game.play()
    assert (status["counts"]["translated"], status["reading"]["unread_lines"]) == (3, unread)
    assert len(game.tasks("read")) == reads


@pytest.mark.slow
def test_a_provider_that_fails_only_on_reading_holds_nothing_up(game):
    game.provider.fault = lambda request: faults.SERVER_ERROR if request.stage == "read" else None
    status = game.play()
    assert (status["counts"]["translated"], status["reading"]["unread_lines"]) == (3, 3)


@pytest.mark.slow
def test_a_halt_stops_it_and_a_resume_keeps_what_was_paid_for(game):
    game.provider.fault = lambda request: faults.QUOTA if request.stage == "name" else None
    assert game.play()["counts"]["needs_credential"] == 3
    game.provider.fault = lambda request: None
    ok(game.http.post("/resume"))
    assert game.ended()["counts"]["translated"] == 3
    assert game.stages() == ["read", "name", "name", "translate", "judge"]


@pytest.mark.slow
def test_a_budget_that_does_not_cover_it_parks_the_project(game):
    game.add({"game.csv": SCRIPT}, read_through=True, budget_usd=0.0001)
    eventually(lambda: [stop["kind"] for stop in game.status()["obstacles"]] == ["budget"])
    assert not game.stages()
    game.play(read_through=False, budget_usd=1)
    assert game.stages() == ["translate", "judge"]


@pytest.mark.slow
def test_looking_first_pauses_until_the_lead_lets_the_translation_start(game):
    for _ in range(2):
        game.add({"game.csv": SCRIPT}, to=NAMES, look_first=True)
        eventually(lambda: game.status()["paused"] == "drafts")
    assert game.stages() == ["read", "name", "name"]
    drafts = ok(game.http.get("/projects/default/drafts"))
    [blade] = drafts["terms"]
    assert (blade["lines"], len(blade["examples"])) == (2, 2)
    blade["term"]["spellings"]["de"] = ["Aschenklinge"]
    left = game.http.post("/projects/default/drafts/confirm", json={"terms": [blade["term"]]})
    assert ok(left) == {"terms": 0, "characters": 1, "address": 2}
    cards = {"characters": [each["card"] for each in drafts["characters"]]}
    assert ok(game.http.post("/projects/default/drafts/discard", json=cards))["characters"] == 0
    ok(game.http.post("/projects/default/resume"))
    assert game.ended()["counts"]["translated"] == 6
    assert "Aschenklinge" in game.job("You may carry the Ember Blade.").text


@pytest.mark.slow
def test_a_changed_name_shows_its_lines_and_their_cost_and_is_mended(game):
    game.play()
    change = {"added": [{"spellings": {"en": ["Ember Blade"], "de": ["Feuerdorn"]}}], "rerun": True}
    told = ok(
        game.http.post("/projects/default/glossary/changes", json=change, params={"dry_run": True})
    )
    assert told["affected"] == 2 and told["rerun_cost_usd"]["low"] > 0
    ok(game.http.post("/projects/default/glossary/changes", json=change))
    game.ended()
    lines = game.tasks("translate")[-1]["lines"]
    assert all("Glutklinge" in n["previous"] and "Feuerdorn" in n["instruction"] for n in lines)


def test_a_scenes_later_batch_sees_the_lines_before_it_and_twins_share_a_text(game):
    rows = [f"l{n},hall,Tov,Line number {n} is spoken here." for n in range(45)]
    game.play("\n".join(["key,scene,speaker,source", *rows, rows[0].replace("l0,hall", "z,yard")]))
    first, *later = game.tasks("translate")
    assert [len(task["lines"]) for task in (first, *later)] == [20, 20, 5]
    assert all("translation" in line for task in later for line in task["before"])
    assert len({job.text for job in game.jobs()}) == 45


@pytest.mark.slow
def test_a_killed_worker_repeats_only_the_call_in_flight(api, cluster):
    game, lease = Game(api, cluster), {"lease_seconds": 1}
    game.provider.fault = lambda request: faults.HANG if request.stage == "name" else None
    cluster.start([one for one in services.PIPELINE if one != "translator"], **lease)
    worker = cluster.spawn("translator", **lease)
    game.add({"game.csv": SCRIPT}, read_through=True)
    eventually(lambda: game.tasks("name"))
    cluster.start(["translator"], **lease)
    time.sleep(2)
    game.provider.fault = lambda request: None
    worker.kill()
    assert game.ended()["counts"]["translated"] == 3
    assert game.stages() == ["read", "name", "name", "translate", "judge"]


@pytest.mark.slow
def test_a_part_is_not_asked_again_once_the_reading_has_ended_without_it(api, cluster):
    game = Game(api, cluster)
    game.provider.fault = lambda request: replace(faults.SERVER_ERROR, delay=12)
    cluster.start()
    cluster.start(["translator"])
    game.add({"game.csv": SCRIPT}, read_through=True)
    eventually(game.stages)
    ok(game.http.delete("/projects/default/files", params={"file": "game.csv"}))
    eventually(lambda: cluster.events(ScriptRead) and cluster.events(CallSettled))
    time.sleep(2)  # beyond the backoff
    [ended], starts = cluster.events(ScriptRead), cluster.events(CallStarted)
    assert all(start.time < ended.time for start in starts)


@pytest.mark.slow
def test_a_held_file_is_read_when_a_resume_names_it(game):
    game.add({"game.csv": SCRIPT}, read_through=True, budget_usd=0.0001)
    eventually(lambda: game.status()["obstacles"])
    game.add({"menu.csv": "key,source\nq,Quit now.\n"}, read_through=True, budget_usd=1)
    game.ended()
    assert not any("Ember" in line["source"] for t in game.tasks("read") for line in t["lines"])
    ok(game.http.post("/projects/default/resume", json={"files": ["game.csv"]}))
    assert game.ended()["counts"]["translated"] == 4
    assert "Glutklinge" in game.job("You may carry the Ember Blade.").text
