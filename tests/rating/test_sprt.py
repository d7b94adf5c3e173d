import functools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.stats import binom

from arena.model.hypotheses import MOST_ELO, Hypotheses
from arena.rating.sprt import log_likelihood_ratio, verdict

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/ratings.json").read_text())
SCORES = np.linspace(0, 1, 5)
SHAPES = {
    "few draws": [0.23, 0.04, 0.46, 0.04, 0.23],
    "nearly all draws": [0.001, 0.02, 0.958, 0.02, 0.001],
    "a rare crash": [0.1, 0.0, 0.5, 0.4, 0.0],
}


@pytest.mark.parametrize("known", VECTORS["sprt_pairs"])
def test_the_ratio_is_the_published_one(known):
    test = Hypotheses(known["elo0"], known["elo1"], known["model"])
    assert log_likelihood_ratio(known["pairs"], test) == pytest.approx(known["llr"], abs=0.005)


@given(
    st.lists(st.sampled_from([0, 1, 7, 1000, 10**9]), min_size=5, max_size=5),
    st.sampled_from(list(MOST_ELO)),
    st.lists(st.integers(-20, 20), min_size=2, max_size=2, unique=True),
)
def test_swapping_the_bots_and_the_hypotheses_negates_the_ratio(pairs, model, steps):
    elo0, elo1 = sorted(step * MOST_ELO[model] / 20 for step in steps)
    forward = log_likelihood_ratio(pairs, Hypotheses(elo0, elo1, model))
    backward = log_likelihood_ratio(pairs[::-1], Hypotheses(-elo1, -elo0, model))
    assert forward == pytest.approx(-backward, rel=1e-4, abs=1e-3)


@pytest.mark.parametrize("model", MOST_ELO)
@pytest.mark.parametrize("score", range(5))
def test_a_run_of_equal_pairs_decides_in_the_end_but_not_in_a_handful(model, score):
    test = Hypotheses(model=model)

    def after(count):
        return verdict(log_likelihood_ratio([count * (i == score) for i in range(5)], test), test)

    assert after(30) == "undecided"
    assert after(1000) == ("accepted" if score > 2 else "rejected")


def with_elo(shape, elo, model):
    """The shape, tilted until it has that Elo."""

    def tilted(tilt):
        weights = np.array(shape) * np.exp(tilt * SCORES)
        return weights / weights.sum()

    def excess(tilt):
        mean = tilted(tilt) @ SCORES
        if model == "logistic":
            return mean - 1 / (1 + 10 ** (-elo / 400))
        deviation = math.sqrt(2 * tilted(tilt) @ (SCORES - mean) ** 2)
        return mean - 0.5 - deviation * elo * math.log(10) / 800

    return tilted(brentq(excess, -40, 40))


def errors(shape, test, runs):
    """How many tests wrongly accept at elo0, and how many wrongly reject at elo1."""
    generator = np.random.default_rng(1)
    judged = functools.cache(lambda pairs: verdict(log_likelihood_ratio(pairs, test), test))

    def one(chances):
        pairs = [0] * 5
        while True:
            for score in generator.choice(5, 50, p=chances):
                pairs[score] += 1
                if (found := judged(tuple(pairs))) != "undecided":
                    return found

    null, alternative = (with_elo(shape, elo, test.model) for elo in (test.elo0, test.elo1))
    return (
        sum(one(null) == "accepted" for _ in range(runs)),
        sum(one(alternative) == "rejected" for _ in range(runs)),
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "test", "runs"),
    [
        ("few draws", Hypotheses(0, 60), 1000),
        ("few draws", Hypotheses(300, 450), 1000),
        ("nearly all draws", Hypotheses(0, 20), 500),
        ("a rare crash", Hypotheses(0, 50), 1000),
        ("few draws", Hypotheses(0, 100, "normalized"), 300),
        ("nearly all draws", Hypotheses(0, 100, "normalized"), 300),
    ],
)
def test_simulated_tests_err_no_more_often_than_promised(shape, test, runs):
    wrong = errors(SHAPES[shape], test, runs)
    print(shape, test, [count / runs for count in wrong])
    assert max(wrong) <= binom.ppf(0.995, runs, 0.05)
