"""Intervals, ranks, repeats and misfits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.model import InputError
from arena.rating import misfits, rate, superiority
from tests.rating.simulation import INDEPENDENT, UNBALANCED, WITH_TASTES, Field
from tests.rating.test_leaderboard import BOTS, assert_sound, frame, match

COLUMNS = ["black", "white", "result", "opening", "line", "reason"]
INTERVAL = ["elo", "elo_low", "elo_high"]


def detailed(rows):
    return pd.DataFrame(rows, columns=COLUMNS)


def margin(games):
    top = rate(games).iloc[0]
    return top.elo_high - top.elo


def test_the_same_two_games_played_500_times_prove_no_more_than_once():
    two = [("a", "b", "black", 0, 1, "finished"), ("b", "a", "white", 0, 2, "finished")]
    once, often = rate(detailed(two)), rate(detailed(two * 500))
    pd.testing.assert_frame_equal(often[INTERVAL], once[INTERVAL])
    assert list(often.tied_with_above) == [False, True]
    assert (often.wins[0], often.points[0], often.repeats[0]) == (1000, 1000, 998)
    assert often.attrs["repeat_share"] == 0.998
    renumbered = detailed(two * 500).assign(opening=np.arange(1000) // 2)
    pd.testing.assert_frame_equal(rate(renumbered), often)


def test_the_same_moves_are_no_repeat_with_other_bots_colours_or_endings():
    games = [("a", "b", "black", 0, 1, reason) for reason in ("crash", "timeout")]
    games += [("a", "b", "white", 0, 1, "crash"), ("b", "a", "black", 0, 1, "crash")]
    games += [("a", "c", "black", 0, 1, "crash"), *[("a", "c", "draw", 0, None, "finished")] * 2]
    assert rate(detailed(games)).attrs["repeat_share"] == 0


def test_a_bot_that_often_crashes_at_the_same_move_is_not_excused():
    games = [("a", "b", "white", 0, -1, "crash"), ("b", "a", "black", 0, -2, "crash")] * 90
    for line in range(10):
        games += [(*game, 0, line, "finished") for game in match("a", "b", wins=1)]
    elo = rate(detailed(games), prior=0).set_index("bot").elo
    assert elo.b - elo.a == pytest.approx(400 * np.log10(9), abs=0.01)


def test_openings_that_decide_the_winner_widen_the_interval():
    games = frame(match("a", "b", wins=60, losses=40))
    by_pair = games.assign(opening=games.index // 2)
    assert margin(by_pair) == pytest.approx(np.sqrt(2) * margin(games), rel=0.02)


def test_openings_that_cancel_out_never_narrow_it_below_the_model():
    games = frame([(*seats, won) for won in ["black", "white"] * 50 for seats in ("ab", "ba")])
    assert margin(games.assign(opening=games.index // 2)) == pytest.approx(margin(games))


RESULTS = st.sampled_from(["black", "white", "draw", "void"])
FEW = st.sampled_from([0, 1, 2, None])


@settings(max_examples=15)
@given(
    st.lists(st.tuples(BOTS, BOTS, RESULTS, FEW, FEW, st.sampled_from(["crash", "finished"]))),
    st.randoms(),
)
def test_order_does_not_matter_with_openings_and_repeats(rows, random):
    rows += rows[::2]
    table = rate(detailed(rows))
    shuffled = rate(detailed(random.sample(rows, len(rows))))
    pd.testing.assert_frame_equal(shuffled, table, check_exact=True)
    assert_sound(table)
    assert ((table.rank_best <= table["rank"]) & (table["rank"] <= table.rank_worst)).all()


def test_close_bots_share_ranks_and_distant_ones_do_not():
    games = frame(match("a", "b", 11, 0, 9) + match("a", "c", 18, 0, 2) + match("b", "c", 18, 0, 2))
    table, chances = rate(games), superiority(games)
    assert table[["rank_best", "rank_worst"]].to_numpy().tolist() == [[1, 2], [1, 2], [3, 3]]
    assert list(table.tied_with_above) == [False, True, False]
    assert 0.5 < chances.b.a < 0.9 < 0.999 < chances.c.b
    assert chances.a.b == pytest.approx(1 - chances.b.a)


def test_groups_keep_their_own_scales_and_anchors():
    games = frame(match("a", "b", 3, 0, 1) + match("x", "y", 3, 0, 1))
    table = rate(games, anchor={"b": 1500}).set_index("bot")
    assert tuple(table.loc["b", INTERVAL]) == (1500, 1500, 1500)
    assert table.elo.x == -table.elo.y == pytest.approx((table.elo.a - 1500) / 2)
    assert np.isnan(superiority(games).x.a)
    with pytest.raises(InputError, match="no rated games"):
        rate(games, bots=["idle"], anchor={"idle": 0})
    with pytest.raises(InputError, match="no bot 'z'"):
        rate(games, anchor={"z": 0})


def test_rock_paper_scissors_is_pointed_out():
    cycle = [("paper", "rock"), ("rock", "scissors"), ("scissors", "paper")]
    found = misfits(frame([game for pair in cycle for game in match(*pair, 16, 0, 4)]))
    assert sorted(zip(found.bot, found.opponent, strict=True)) == cycle
    assert found[["games", "score", "expected"]].to_numpy().tolist() == [[40, 0.8, 0.5]] * 3


def test_a_field_that_follows_the_model_seldom_has_a_misfit():
    rng = np.random.default_rng(1)
    assert sum(not misfits(Field(10, 10).play(rng)).empty for _ in range(20)) <= 2


def test_ties_on_points_go_by_head_to_head_then_sonneborn_berger():
    wins = ["ba", "ac", "ad", "bd", "cb", "dc"]
    table = rate(frame([(*pair, "black") for pair in wins])).sort_values("place")
    assert list(table.bot) == ["b", "a", "d", "c"]
    assert list(table.sonneborn_berger) == [3, 2, 1, 2]
    wins = ["ac", "bd", "cd", "xy"]
    table = rate(frame([(*pair, "black") for pair in wins] + [("a", "b", "draw")]))
    assert dict(zip(table.bot, table.place, strict=True)) == dict(
        zip("abcxdy", [1, 2, 3, 3, 5, 5], strict=True)
    )


def test_intervals_cover_the_truth_in_a_quick_simulation():
    assert 0.93 <= Field(50, 2).coverage(20)[0] <= 0.97
    assert Field(10, 10, 150, 100).coverage(30)[0] >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize(("field", "rounds"), INDEPENDENT + UNBALANCED + WITH_TASTES, ids=str)
def test_95_percent_intervals_cover_the_truth(field, rounds):
    elo, rank = field.coverage(rounds)
    assert 0.93 <= elo <= (1 if field.imbalance else 0.97)
    assert rank >= 0.95
