"""The order in which visitors get a worker."""

from types import SimpleNamespace

import pytest

from nrl_core.errors import InputError
from nrl_core.jobs.fair_queue import Claim, FairQueue, Task
from nrl_core.jobs.hosting.limits import Limits
from nrl_core.jobs.pools import WARM_MB, shared_sizes
from tests.support.servers import ROOT


def ask(queue, owners, name="", parts=1, memory=0):
    claim = Claim(memory, frozenset(owners))
    for _ in range(parts):
        queue.put(Task(lambda: name, claim))
    return claim


def one_by_one(queue):
    order = []
    while task := queue.take(0):
        order.append(task.work())
        queue.release(task)
    return " ".join(order)


def test_visitors_take_turns_and_their_places_foretell_it():
    queue = FairQueue(1)
    claims = {name: ask(queue, name[0], name) for name in ("a1", "a2", "a3", "b1", "b2", "c1")}
    foretold = " ".join(sorted(claims, key=lambda name: queue.place(claims[name])))
    assert sorted(map(queue.place, claims.values())) == [1, 2, 3, 4, 5, 6]
    assert one_by_one(queue) == foretold == "a1 b1 c1 a2 b2 a3"


def test_a_newcomer_goes_before_the_second_job_of_whoever_is_running_but_not_before_its_second_part():
    queue = FairQueue(1)
    begun, _ = ask(queue, "a", "a1", parts=2), ask(queue, "a", "a2")
    running = queue.take(0)
    newcomer = ask(queue, "b", "b1")
    queue.release(running)
    assert (queue.place(begun), queue.place(newcomer)) == (0, 1)
    assert one_by_one(queue) == "a1 b1 a2"


def test_a_shared_job_takes_the_best_place_of_its_owners_and_a_cancelled_one_gives_its_place_up():
    queue = FairQueue(1)
    queue.put(gone := Task(str, Claim(owners=frozenset("z"))))
    _, late, _ = ask(queue, "a", "a1"), ask(queue, "a", "shared"), ask(queue, "b", "b1")
    assert queue.place(late) == 4
    gone.future.cancel()
    late.owners |= {"c"}
    assert one_by_one(queue) == "a1 shared b1"


def test_one_visitor_cannot_hold_every_worker_but_a_job_that_two_share_can():
    queue = FairQueue(1)
    ask(queue, "a", "alone", parts=5)
    assert queue.take(0) and not queue.take(0)
    ask(queue, "bc", "shared", parts=3)
    assert [queue.take(0).work(), queue.take(0).work(), queue.take(0)] == ["shared", "shared", None]


def test_work_waits_for_memory_is_not_overtaken_and_runs_once_it_is_alone(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=100))
    queue = FairQueue(9)
    for owner, memory in zip("abcd", (40, 50, 500, 1), strict=True):
        ask(queue, owner, owner, memory=memory)
    running = [queue.take(0), queue.take(0)]
    for task in running:
        assert queue.take(0) is None
        queue.release(task)
    assert one_by_one(queue) == "c d"


@pytest.mark.parametrize(("cores", "gigabytes", "sizes"), [(2, 64, (2, 2)), (16, 128, (16, 8)), (16, 16, (2, 1))])
def test_the_workers_fit_the_cores_and_the_memory(cores, gigabytes, sizes):
    assert shared_sizes(cores, gigabytes * 10**9, Limits()) == sizes
    assert sum(sizes) * (Limits().memory_mb + WARM_MB) < gigabytes * 1000


def test_limits_come_from_the_environment_and_the_page_states_each(monkeypatch):
    page = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    for name, limit in Limits.declared().items():
        assert f"| `{name}` | {limit.default:,.0f} |" in page
    monkeypatch.setenv("NRL_LIMITS", "minutes=30, disk_mb=2000")
    assert Limits.from_environment() == Limits(minutes=30, disk_mb=2000)
    monkeypatch.setenv("NRL_LIMITS", "minute=3")
    with pytest.raises(InputError, match="did you mean minutes"):
        Limits.from_environment()
