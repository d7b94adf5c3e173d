import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.model import InputError, TimeControl
from arena.model.settings import MAX_CLOCK_MS

BASES = st.integers(1, MAX_CLOCK_MS)
PIECES = [*"0159.,+/ -es\n\x1b٣", "move", "inf", "nan", "86400", "9" * 400]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("10+0.1", TimeControl(10_000, 100)),
        (" 10s + ,1s\r\n", TimeControl(10_000, 100)),
        ("60", TimeControl(60_000)),
        ("0.1/move", TimeControl(100, per_move=True)),
        (".1S / Move", TimeControl(100, per_move=True)),
    ],
)
def test_a_time_control_is_read_as_people_write_it(text, meaning):
    assert TimeControl.parse(text) == meaning


@pytest.mark.parametrize("text", ["", "0", "-1", "1e3", "nan", "40/60", "1+1/move", "86401", "1+"])
def test_what_is_no_time_control_is_refused(text):
    with pytest.raises(InputError, match="time control"):
        TimeControl.parse(text)


@given(
    st.builds(TimeControl, BASES, st.integers(0, 3_600_000))
    | st.builds(TimeControl, BASES, per_move=st.just(True))
)
def test_every_time_control_reads_back_from_its_own_text(control):
    assert TimeControl.parse(str(control)) == control


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_text_gives_a_usable_clock_or_one_short_line(text):
    try:
        control = TimeControl.parse(text)
    except InputError as error:
        message = str(error)
    else:
        assert 1 <= control.base_ms <= MAX_CLOCK_MS
        assert TimeControl.parse(str(control)) == control
        return
    assert len(message) < 250
    assert not {"\n", "\x1b"} & set(message)
