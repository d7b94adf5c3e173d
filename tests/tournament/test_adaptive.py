import pytest

from benchmarks.adaptive import compare


@pytest.mark.slow
def test_adaptive_orders_a_field_better_than_a_round_robin_with_fewer_games():
    round_robin, adaptive = compare(spread=400, fields=30, shares=(0.6,))
    assert adaptive.swapped <= round_robin.swapped
    assert adaptive.covered >= 0.92
