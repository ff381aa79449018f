"""The rules for silent nodes and stragglers, with no Ray and no real clock."""

import heapq
import random

import pytest

from gridmill.base.errors import JobError
from gridmill.runtime.dispatch import FIRST_SILENT_SURVEYS, SILENT_SURVEYS, Dispatcher, Node

PERIOD = 2


class Driver:
    """A dispatcher whose tasks are their own keys. `sent[n]` is attempt n's key, and the nodes it avoids."""

    def __init__(self, workers=None, **cpus):
        self.sent, self.now = [], 1
        self.alive = {name: Node(name, count) for name, count in cpus.items()}
        self.dispatcher = Dispatcher(lambda _, key, avoided: self.sent.append((key, set(avoided))), workers)
        self.survey()

    def submit(self, keys):
        for key in keys:
            self.dispatcher.submit(key, key)

    def begin(self, node, *numbers):
        self.dispatcher.hear(node, numbers, self.now)

    def succeed(self, number):
        return self.dispatcher.succeeded(number, self.now)

    def survey(self, times=1, unanswered=""):
        for _ in range(times):
            self.now += PERIOD
            self.dispatcher.survey(self.alive, set(unanswered), self.now)


@pytest.fixture
def cut_off():
    """Node a runs x, node b runs y, and z waits. Then b goes silent, and attempts 3 and 4 replace y and z."""
    driver = Driver(a=1, b=1)
    driver.submit("xyz")
    driver.begin("a", 0)
    driver.begin("b", 1)
    driver.survey(SILENT_SURVEYS - 1, unanswered="b")
    assert len(driver.sent) == 3
    driver.survey(unanswered="b")
    return driver


def test_all_but_the_work_of_answering_nodes_is_sent_again_once(cut_off):
    cut_off.survey(20, unanswered="b")
    assert cut_off.sent[3:] == [("y", {"b"}), ("z", {"b"})]
    assert (cut_off.dispatcher.nodes.cpus, cut_off.dispatcher.first_wanted) == (1, 3)


def test_a_node_gets_work_again_when_it_answers(cut_off, caplog):
    cut_off.submit("v")
    cut_off.survey()
    cut_off.submit("w")
    assert cut_off.sent[5:] == [("v", {"b"}), ("w", set())]
    assert caplog.messages == ["node b answers again"]


@pytest.mark.parametrize(("first", "second"), [(1, 3), (3, 1)])
def test_the_first_result_wins(cut_off, first, second):
    assert (cut_off.succeed(first), cut_off.succeed(second)) == ("y", None)


def test_only_the_error_of_a_needed_attempt_counts(cut_off):
    assert not cut_off.dispatcher.failed(1)  # its node was cut off from the store too
    assert cut_off.succeed(2) == "z"
    assert not cut_off.dispatcher.failed(4)  # its input has been freed
    assert cut_off.dispatcher.failed(3)


def test_a_refused_task_is_handed_back_only_if_it_has_no_other_attempt(cut_off):
    assert [cut_off.dispatcher.refused(number) for number in (2, 4, 0)] == [None, "z", "x"]


@pytest.mark.parametrize("is_dropped", [True, False])
def test_a_key_that_is_submitted_again_ignores_its_earlier_task(is_dropped):
    driver = Driver(a=4)
    driver.submit("xy")
    if is_dropped:
        driver.dispatcher.drop_all()
    driver.submit("xy")
    assert (driver.succeed(0), driver.dispatcher.failed(1)) == (None, False)
    assert (driver.succeed(2), driver.succeed(3)) == ("x", "y")


def test_a_new_node_has_longer_to_answer():
    driver = Driver(a=1, b=1)
    driver.survey(FIRST_SILENT_SURVEYS - 1, unanswered="b")
    assert driver.dispatcher.nodes.usable == {"a", "b"}
    driver.survey(unanswered="b")
    assert driver.dispatcher.nodes.usable == {"a"}


def test_the_work_of_a_node_that_has_left_is_sent_again():
    driver = Driver(a=1, b=1)
    driver.submit("xy")
    driver.begin("a", 0)
    del driver.alive["b"]
    driver.survey()
    assert driver.sent[2:] == [("y", set())]


def test_work_goes_to_the_first_node_that_returns_after_all_were_silent(caplog):
    driver = Driver(a=1, b=1)
    driver.submit("x")
    driver.survey(50, unanswered="ab")
    assert caplog.text.count("waiting for a node to join") == 1
    driver.survey(unanswered="a")
    assert driver.sent == [("x", set()), ("x", set()), ("x", {"a"})]


def test_the_job_stops_when_its_last_node_is_unfit_but_waits_for_a_silent_one(cut_off):
    cut_off.dispatcher.nodes.exclude("a", "is stale")
    with pytest.raises(JobError, match="node b is stale"):
        cut_off.dispatcher.nodes.exclude("b", "is stale")


@pytest.mark.parametrize(("usual", "patience"), [(2, 15), (60, 180)])
def test_a_straggler_is_copied_once_to_another_node_after_a_time_that_suits_the_job(usual, patience):
    driver = Driver(a=1, b=1)
    driver.submit("xy")
    driver.begin("b", 0)
    driver.begin("a", 1)
    driver.survey(usual // PERIOD)
    driver.succeed(0)
    driver.survey((patience - usual) // PERIOD)
    assert len(driver.sent) == 2
    driver.survey()
    assert driver.sent[2:] == [("y", {"a"})]
    driver.survey(1000)
    assert len(driver.sent) == 3


@pytest.mark.parametrize(
    ("cpus", "workers", "tasks", "copies"),
    [(4, None, 4, 0), (100, None, 50, 11), (100, 1, 1, 1), (100, 9, 9, 1)],
)
def test_copies_are_few_and_need_idle_workers(cpus, workers, tasks, copies):
    driver = Driver(workers, a=cpus)
    driver.submit(map(str, range(tasks)))
    driver.survey(100)
    assert len(driver.sent) == tasks + copies


@pytest.mark.parametrize("seconds", [0.2, 4, 60])
def test_a_healthy_job_wastes_almost_nothing_on_copies(seconds):
    """Five stages on 50 CPUs. Tasks vary threefold, and wait their turn as they do in Ray."""
    driver, rng = Driver(a=50), random.Random(1)
    running, begun, submitted = [], 0, 0
    for stage in range(1, 6):
        out = set()
        while out or submitted < stage * 400:
            while len(out) < 100 and submitted < stage * 400:
                out.add(str(submitted := submitted + 1))
                driver.submit([str(submitted)])
            while len(running) < 50 and begun < len(driver.sent):
                heapq.heappush(running, (driver.now + seconds * rng.uniform(0.5, 1.5), begun))
                begun += 1
            driver.survey()
            while running and running[0][0] <= driver.now:
                out.discard(driver.succeed(heapq.heappop(running)[1]))
    assert len(driver.sent) == submitted
