import json
import os
import random
import select
import socket
import subprocess
import sys

import pytest

from arena.game import Position
from arena.protocol.v1 import referee_pb2 as wire
from tests.sdk.scripted_referee import refereeing

PASSER = "run(lambda position: 'pass')"


def bot(source):
    return [sys.executable, "-c", f"from arena.sdk import *\n{source}"]


def test_a_bot_sees_the_position_and_exits_quietly_when_the_stream_ends():
    with refereeing(bot("run(lambda position: ('pass', repr(position)))")) as referee:
        referee.start_game()
        for moves in ([], ["a1b1"], ["a1b1", "pass"], ["pass", "c2c1"]):
            move = referee.ask(moves, (3, 2))
            assert (move.move, move.comment) == ("pass", repr(Position.from_moves(moves, 3, 2)))
        referee.tell(game_end=wire.GameEnd())
        referee.tell()  # What a message of a future kind looks like.
        referee.start_game()
        referee.hang_up()
        assert referee.outcome() == (0, "")


def test_a_second_parameter_gets_the_clocks_in_seconds_and_a_budget_within_them():
    source = """
import json
def choose(position, t):
    seen = t.time_left, t.increment, t.opponent_time_left, t.per_move, t.moves, t.ply, t.color
    return "pass", json.dumps([*seen, t.seed, t.budget])
run(choose)
"""
    with refereeing(bot(source)) as referee:
        referee.start_game(seed=7)

        def ask(**clock):
            return json.loads(referee.ask(["e4d4"], **clock).comment)

        *seen, budget = ask(time_left_ms=10_000, increment_ms=100, opponent_time_left_ms=2500)
        assert seen == [10, 0.1, 2.5, False, ["e4d4"], 1, "white", 7]
        assert 0.2 < budget < 1
        assert 0.5 < ask(time_left_ms=1000, per_move=True)[-1] < 0.9
        assert 0 < ask(time_left_ms=100, increment_ms=5000)[-1] < 0.05
        assert ask(time_left_ms=1)[-1] == ask(time_left_ms=1, per_move=True)[-1] == 0


def test_a_second_parameter_with_a_default_keeps_it():
    with refereeing(bot("run(lambda position, depth=3: ('pass', depth))")) as referee:
        referee.start_game()
        assert referee.ask().comment == "3"


def test_both_generators_start_again_from_each_games_seed():
    source = "import random\nrun(lambda _, turn: ('pass', [random.random(), turn.random.random()]))"
    with refereeing(bot(source)) as referee:
        for seed in (5, 6, 5):
            referee.start_game(seed)
            expected = random.Random(seed)
            for _ in range(2):
                assert json.loads(referee.ask().comment) == [expected.random()] * 2


def test_an_exception_is_printed_before_the_stream_closes_and_the_status_is_1():
    with refereeing(bot("def choose(position):\n    return 1 / 0\nrun(choose)")) as referee:
        referee.start_game()
        referee.send_turn()
        assert referee.answer() is None
        assert select.select([referee.bot.stdout], [], [], 0)[0]
        status, output = referee.outcome()
    assert status == 1
    assert "in choose" in output
    assert output.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize("value", ["None", "(3, 4)"])
def test_returning_something_that_is_no_move_is_explained(value):
    with refereeing(bot(f"run(lambda position: {value})")) as referee:
        referee.start_game()
        referee.send_turn()
        status, output = referee.outcome()
    assert status == 1
    assert output.startswith(f"The bot's function returned {value}. It must return a move")
    assert output.count("\n") == 1


def test_any_comment_fits_in_a_message():
    with refereeing(bot(r"run(lambda _: ('pass', '\ud800' + '\U0001f352' * 9999))")) as referee:
        referee.start_game()
        move = referee.ask()
    assert move.comment.startswith("?\U0001f352")
    assert move.ByteSize() < 4096


def test_what_a_bot_prints_arrives_before_its_move():
    source = "run(lambda _: print('hm', end='') or 'pass')"
    with refereeing(bot(source), PYTHONUNBUFFERED="") as referee:
        referee.start_game()
        referee.ask()
        assert select.select([referee.bot.stdout], [], [], 0)[0]


def test_a_bot_may_use_signals_and_asyncio():
    source = """
import asyncio, signal
def choose(position):
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return asyncio.run(asyncio.sleep(0, "a1a2"))
run(choose)
"""
    with refereeing(bot(source)) as referee:
        referee.start_game()
        assert referee.ask().move == referee.ask().move == "a1a2"


def test_a_bot_that_is_cut_off_while_thinking_exits_quietly():
    with refereeing(bot("import time\nrun(lambda _: time.sleep(0.1) or 'pass')")) as referee:
        referee.start_game()
        referee.send_turn()
        referee.hang_up()
        assert referee.outcome() == (0, "")


def test_a_bot_exits_quietly_when_the_referee_goes_away():
    with refereeing(bot(PASSER)) as referee:
        referee.start_game()
        referee.server.stop(0)
        status, output = referee.outcome()
    assert status == 0
    assert "Traceback" not in output


def test_a_refused_token_is_one_line():
    with refereeing(bot(PASSER), ARENA_TOKEN="stale") as referee:
        status, output = referee.outcome()
    assert status == 1
    assert output.startswith("The bot could not join the referee")
    assert output.endswith(": unknown token\n")


def test_proxy_variables_are_ignored():
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {"http_proxy": url, "https_proxy": url, "grpc_proxy": url, "no_proxy": ""}
        with refereeing(bot(PASSER), over_tcp=True, **env) as referee:
            referee.start_game()
        assert not select.select([proxy], [], [], 0)[0]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (PASSER, "the arena has to start it"),
        ("run('pass')", "run() needs a function"),
        ("run(lambda: 'pass')", "must take (position) or (position, turn)"),
    ],
)
def test_a_bot_that_cannot_start_says_why_in_one_line(source, words):
    env = {name: value for name, value in os.environ.items() if not name.startswith("ARENA_")}
    done = subprocess.run(bot(source), env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert words in done.stderr
    assert done.stderr.count("\n") == 1


def test_the_sdk_loads_only_the_rules_and_the_protocol():
    modules = subprocess.check_output(bot("import sys; print(*sys.modules)"), text=True).split()
    parts = {name.split(".")[1] for name in modules if name.startswith("arena.")}
    assert parts == {"sdk", "game", "protocol"}
    assert not {"numpy", "pandas", "redis", "rich", "click"} & set(modules)
