"""What Compare takes up from Explore on each visit."""

from dashboard.compare.state import CompareState, Setup, data_address

KARATE = {"data": "karate"}


def visited(*runs):
    return CompareState(Setup(data="karate", runs=list(runs)), followed=(KARATE, "a"), is_fresh=False)


def test_it_follows_a_later_change_of_data_with_the_generators_settings():
    state, generated = visited("a", "b"), {"data": "communities", "data.size": "300"}
    state.follow(generated, "c")
    assert data_address(state.choices) == generated


def test_a_new_run_joins_the_comparison_once():
    state = visited("a", "b")
    state.follow(KARATE, "c")
    assert (state.choices.runs, state.newest) == (["a", "b", "c"], "c")
    state.compare(["a", "b"])
    state.follow(KARATE, "c")
    assert state.choices.runs == ["a", "b"]


def test_its_own_choices_stand_while_explore_has_nothing_new():
    state = visited("a", "b")
    state.choices.data, state.sent_to_explore = "friends", "cell"
    state.follow(KARATE, "a")
    state.follow({"data": "saved-copy"}, "cell")
    assert (state.choices.data, state.choices.runs) == ("friends", ["a", "b"])
