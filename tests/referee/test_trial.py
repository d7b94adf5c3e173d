import pytest

from arena.model import BotError
from arena.referee import try_out


def test_a_sound_bot_passes_its_trial_without_a_warning(club, protocol):
    trial = try_out(*club.puppet(protocol), 512, 30)
    assert trial.warning == ""
    assert trial.clock_share < 0.5


def test_a_broken_bot_is_refused_in_its_own_words(club, protocol):
    with pytest.raises(BotError, match="In its trial game, odd exited with code 1") as refusal:
        try_out(*club.puppet(protocol, turn="if turns == 3: 1 / 0"), 512, 30)
    assert "ZeroDivisionError" in refusal.value.output


def test_debugging_on_stdout_is_shown_to_the_author(club):
    with pytest.raises(BotError, match="print debugging to stderr") as refusal:
        try_out(*club.puppet(turn="print('depth 3')"), 512, 30)
    assert "[stdout] depth 3" in refusal.value.output


@pytest.mark.slow
def test_a_slow_bot_passes_a_short_trial_with_a_warning(club):
    trial = try_out(*club.puppet(turn="assert turns < 9; time.sleep(0.5)"), 512, 30)
    assert "have it watch its clock" in trial.warning
    assert trial.clock_share == 1
