from types import SimpleNamespace

from arena.contest import quota


def test_a_use_counts_against_its_asker_alone_until_it_leaves_the_window(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(quota, "time", clock)
    limit = quota.Quota(60)
    assert limit.take("oak", 2) == 0
    clock.now = 10
    assert [limit.take("oak", 2), limit.take("oak", 2), limit.take("elm", 2)] == [0, 50, 0]
    assert limit.take("oak", 1) == 60  # Under a lowered limit, both uses have to leave.
    clock.now = 60
    assert [limit.take("oak", 2), limit.take("oak", 2)] == [0, 10]
    clock.now = 200
    assert [limit.take("elm", 1), limit.take("oak", 1)] == [0, 0]
