"""Small scenes share a call."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cotton_contracts.messages import FRESH, STARTED, URGENT, WorkerProfile, WorkMessage
from cotton_domain.dispatch import Standing, Waiting, batches, room
from cotton_projections import work
from tests.intake.studio import studio
from tests.support.cluster import eventually

__all__ = ["studio"]


def packed(*sizes, more=False, limit=None, patient=()):
    """For each call, the scene of each line."""
    waiting = [
        Waiting(f"{scene}.{line}", 1, FRESH, "de", str(scene), limit, due=100 * scene + line)
        for scene, size in enumerate(sizes)
        for line in range(size)
    ]
    calls = batches(waiting, 8, more=more, patient=patient)
    return ["".join(job.partition(".")[0] for job in call.jobs) for call in calls]


@pytest.mark.parametrize(
    ("sizes", "options", "calls"),
    [
        ((3, 2, 3, 1), {}, ["00011222", "3"]),
        ((2, 3, 5, 6), {}, ["00333333", "11122222"]),
        ((7, 8), {}, ["0000000", "11111111"]),
        ((7, 8), {"patient": [FRESH]}, ["11111111", "0000000"]),
        ((5, 6, 3, 2), {}, ["00000222", "11111133"]),
        ((3, 10, 3), {}, ["00011222", "11111111"]),
        ((11, 13), {}, ["00000000", "00011111", "11111111"]),
        ((7, 9), {}, ["00000001", "11111111"]),
        ((3, 2, 1), {"more": True}, ["00011"]),
        ((3,), {"more": True}, ["000"]),
        ((1, 1, 1), {"limit": 2}, ["01", "2"]),
    ],
)
def test_calls_are_filled_with_whole_scenes(sizes, options, calls):
    assert packed(*sizes, **options) == calls


@given(st.lists(st.integers(1, 20), max_size=10))
def test_every_line_goes_once_and_only_a_long_scene_is_split(sizes):
    calls = packed(*sizes)

    assert all(len(call) <= 8 for call in calls)
    for scene, size in enumerate(sizes):
        parts = [count for call in calls if (count := call.count(str(scene)))]
        assert sum(parts) == size and (size > 8 or parts == [size])


def test_a_scene_that_is_cut_short_waits_although_another_is_due_among_its_lines():
    dues = {"whole": [1, 2], "cut": [10, 11], "early": [12, 12]}
    waiting = [
        Waiting(f"{scene}.{line}", 1, FRESH, "de", scene, None, due, scene == "early")
        for scene, own in dues.items()
        for line, due in enumerate(own)
    ]

    assert [list(call.jobs) for call in batches(waiting, 8, more=True)] == [["whole.0", "whole.1"]]


@pytest.mark.parametrize(
    ("retries", "is_recent", "is_doubted", "ranks"),
    [
        (3, True, False, [FRESH, STARTED]),
        (4, True, False, [STARTED, FRESH]),
        (3, False, False, [STARTED, FRESH]),
        (3, True, True, [STARTED, FRESH]),
    ],
)
def test_a_few_retries_let_new_lines_pass_for_a_while(retries, is_recent, is_doubted, ranks):
    again = [
        Waiting(f"r{n}", 1, STARTED, "de", "0", None, is_recent=is_recent) for n in range(retries)
    ]
    new = Waiting("new", 1, FRESH, "de", "1", None)
    patient = Standing(4, has_budget=False, is_doubted=is_doubted).patient_ranks

    assert [call.rank for call in batches([*again, new], 8, more=False, patient=patient)] == ranks


@pytest.mark.parametrize(
    ("standing", "stage", "concurrency", "rank", "sent_as"),
    [
        (Standing(100, False, False), "judge", 4, STARTED, FRESH),
        (Standing(9000, False, False), "judge", 4, STARTED, STARTED),
        (Standing(100, True, False), "judge", 4, STARTED, STARTED),
        (Standing(100, False, True), "judge", 4, STARTED, STARTED),
        (Standing(100, False, False), "judge", 1, STARTED, STARTED),
        (Standing(100, False, False), "judge", 4, URGENT, URGENT),
        (Standing(100, False, False), "translate", 4, STARTED, STARTED),
    ],
)
def test_only_a_runs_last_verdicts_wait_their_turn(standing, stage, concurrency, rank, sent_as):
    worker = WorkerProfile.model_construct(stage=stage, concurrency=concurrency, batch_lines=20)

    assert standing.ranked(WorkMessage(jobs={"a": 1}, rank=rank), worker).rank == sent_as


def test_the_window_is_filled_half_a_round_at_a_time():
    assert [room(32, waiting) for waiting in (0, 48, 49, 70)] == [64, 16, 0, 0]
    assert room(1, 31) == 1


@pytest.mark.parametrize(("budget", "first"), [({}, "long"), ({"budget_usd": 50}, "short")])
def test_a_long_scene_begins_early_unless_a_budget_may_end_the_run(studio, cluster, budget, first):
    scenes = ["short"] * 20 + ["long"] * 50
    rows = "".join(f"k{n},Line {n}.,{scene}\n" for n, scene in enumerate(scenes))
    studio.add({"game.csv": f"id,en,scene\n{rows}"}, to=["de"], read_through=False, **budget)

    [project] = work.busy_projects(cluster.store)
    ask = {"up_to_rank": FRESH, "max_attempts": 3, "limit": 100}
    waiting = work.runnable(cluster.store, project, "translate", **ask)
    order = [job.scene for job in cluster.store.jobs(one.job for one in waiting)]

    assert len(order) == 40 and order[:20] == [first] * 20


def test_small_files_fill_calls_in_each_locale_as_the_estimate_said(studio, cluster, provider):
    def script(n):
        return "id,en,scene\n" + "".join(f"k{k},Line {k} of act {n}.,act {n}\n" for k in range(4))

    files, to = {f"{n}.csv": script(n) for n in range(10)}, ["de", "fr"]
    estimate = studio.add(files, to=to, dry_run=True)["estimate"]
    studio.add(files, to=to)
    cluster.start()
    eventually(lambda: studio.status()["counts"]["translated"] == 80)

    tasks = provider.books.tasks("translate") + provider.books.tasks("judge")
    assert [len(task["lines"]) for task in tasks] == [20] * int(estimate["calls"]["low"])
    for task in tasks:
        names = {scene["scene"]: scene["name"] for scene in task["scenes"]}
        assert all(f"{names[line['scene']]}." in line["source"] for line in task["lines"])
