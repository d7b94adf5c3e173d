from arena.pool.parking import Parking


def test_each_bot_gets_one_batch_and_its_pairings_take_turns():
    parking = Parking()
    for needs, games in (("a", "a1"), ("a", "a2"), ("ab", "ab1"), ("c", "c1")):
        parking.add(tuple(needs), games)
    assert list(parking.release("ab", taken="a")) == []
    assert [list(parking.release("ab", ())) for _ in range(4)] == [["a1"], ["ab1"], ["a2"], []]
    assert list(parking.release("abc", ())) == ["c1"]
    assert not parking.waiting
