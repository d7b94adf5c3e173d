"""Whole games, and games in a row."""

import pytest

from arena.game import Position
from arena.model import Reason, Result
from tests.referee.club import log_text

SAYS_ITS_GAME = "comment = str(games)"


def test_the_record_holds_the_game_as_it_was_played(club, protocol):
    black = club.seat(protocol, turn="comment = f'é {ply}'; move = f' {move.upper()}'")
    record = club.play(black, club.honest(protocol), opening=("b2b1", "c3c2"))
    position = Position.from_moves(record.moves, 3, 3)
    assert position.is_over
    assert (record.reason, record.detail) == (Reason.FINISHED, "")
    assert record.result == position.winner
    assert (record.black_score, record.white_score) == tuple(
        map(position.score, ("black", "white"))
    )
    assert record.moves[:2] == ("b2b1", "c3c2")
    assert record.comments[:5] == ("", "", "é 2", "", "é 4")
    assert record.times_ms[:2] == (0, 0)
    assert len(record.times_ms) == len(record.comments) == len(record.moves)


def test_a_comment_is_cut_and_made_safe(club, protocol):
    record = club.play(club.seat(protocol, turn="comment = '\\x1b[2J' * 999"), club.honest())
    assert len(record.comments[0]) == 200
    assert record.comments[0].isprintable()


def test_text_may_have_a_bom_crlf_and_blank_lines(club):
    odd = club.seat(
        boot="def ready(): raw(b'\\xef\\xbb\\xbfREADY\\r')",
        turn="raw(b'\\r\\n '); comment = 'hi\\r'",
    )
    record = club.play(odd, club.honest())
    assert (record.reason, record.comments[0]) == (Reason.FINISHED, "hi")


def test_output_is_filed_under_the_ply_at_which_it_was_printed(club, protocol):
    odd = club.seat(protocol, start="log('set-up')", turn="log(f'ply {ply}')")
    honest = club.honest()
    for _ in range(2):
        record = club.play(honest, odd)
        turns = [(ply, f"ply {ply}\n") for ply in range(1, len(record.moves), 2)]
        assert [(entry.ply, entry.text) for entry in record.white_log] == [(0, "set-up\n"), *turns]


def test_a_bot_that_resigns_loses_and_keeps_its_process(club, protocol):
    odd = club.seat(protocol, turn="move = 'resign'")
    record = club.play(odd, club.honest())
    assert (record.result, record.reason) == (Result.WHITE, Reason.RESIGNED)
    assert odd.is_warm


@pytest.mark.parametrize(("restart", "expected"), [(False, ["1", "2"]), (True, ["1", "1"])])
def test_a_process_is_kept_unless_restart_is_asked_for(club, restart, expected):
    club.rules(restart=restart)
    odd, honest = club.seat(turn=SAYS_ITS_GAME), club.honest()
    assert [club.play(odd, honest).comments[0] for _ in range(2)] == expected


def test_a_bot_that_exits_after_each_game_loses_nothing(club, protocol):
    odd, honest = club.seat(protocol, end="os._exit(0)"), club.honest()
    assert [club.play(odd, honest).reason for _ in range(2)] == [Reason.FINISHED] * 2


def test_a_late_answer_costs_one_game_and_never_reaches_the_next(club, protocol):
    club.rules("0.1/move")
    odd = club.seat(protocol, turn="if ply == 0: time.sleep(0.4); comment = 'late'")
    honest = club.honest()
    assert club.play(odd, honest).reason is Reason.TIMEOUT
    club.rules()
    record = club.play(honest, odd)
    assert record.reason is Reason.FINISHED
    assert not any(record.comments)


def test_an_answer_owed_when_the_opponent_forfeits_never_reaches_the_next_game(club, no_freezer):
    honest = club.honest(turn="if ply == 1: time.sleep(5); comment = 'late'")
    # Its timers undo the stop signal, so it can speak while its opponent thinks.
    odd = club.seat(turn="burn(lambda: raw(b'pass'))")
    record = club.play(odd, honest)
    assert (record.result, len(record.moves)) == (Result.WHITE, 1)
    record = club.play(honest, club.honest())
    assert record.reason is Reason.FINISHED
    assert not any(record.comments)


def test_a_second_answer_that_comes_after_the_next_question_is_not_played(club, protocol):
    odd = club.seat(protocol, after="time.sleep(0.2); send('pass', 'stale'); time.sleep(5)")
    record = club.play(odd, club.honest())
    assert (record.result, record.reason) == (Result.WHITE, Reason.PROTOCOL_ERROR)
    assert "stale" not in record.comments


def test_a_bot_may_answer_before_it_has_read_the_end_of_the_line(club):
    reader = """
def text_questions():
    word = b""
    while byte := os.read(0, 1):
        word = b"" if byte == b"\\n" else word + byte
        if word in (b"start", b"go"):
            yield "start" if word == b"start" else "turn", 0, ["pass"], 0
"""
    record = club.play(club.seat(boot=reader), club.honest())
    assert record.reason is Reason.FINISHED, log_text(record.black_log)
