import copy
import functools
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.game import (
    Color,
    Forest,
    IllegalMoveError,
    InvalidMoveError,
    MoveError,
    Position,
    draw_board,
    normalize_move,
    parse_size,
)
from tests.game.literal import PaperGame, name
from tests.game.vectors import GAMES

sides = st.integers(2, 8)
seeds = st.integers(0, 2**32)


def test_the_recorded_games_replay_exactly():
    assert GAMES
    for game in GAMES:
        position = Position.start(game["width"], game["height"])
        for move, count in zip(game["moves"], game["legal_counts"], strict=True):
            assert len(position.legal_moves) == count
            position = position.play(move)
        assert position.is_over
        assert list(position.sizes) == game["final_sizes"]
        assert position.score(Color.BLACK) == game["black_score"]
        assert position.score(Color.WHITE) == game["white_score"]


@settings(max_examples=40)
@given(sides, sides, seeds)
def test_the_engine_agrees_with_pencil_and_paper(width, height, seed):
    chance = random.Random(seed)
    paper, forest = PaperGame(width, height), Forest.from_moves([], width, height)
    cells = paper.cells
    while legal := paper.legal_moves():
        assert list(forest.position.legal_moves) == legal
        assert forest.position.winner is None
        move = chance.choice(legal)
        paper.play(move)
        forest = forest.play(move)
        position, (black, white) = forest.position, paper.scores()
        assert position.sizes == tuple(paper.sizes().values())
        assert position.turn == ("white" if len(paper.moves) % 2 else "black")
        assert position.last_was_pass == (move == "pass")
        assert position.margin == black - white
        assert position.lead == position.score(position.turn) - position.score(position.turn.other)
        assert {cells[pit]: cells[root] for pit, root in forest.stems} == paper.stems
        assert [cells[root] for root in forest.roots] == [paper.root_of(cell) for cell in cells]
    assert position.legal_moves == ()
    assert position.winner == ("black" if black > white else "white" if white > black else None)


@settings(max_examples=30)
@given(st.integers(2, 5), st.integers(2, 5), seeds)
def test_play_accepts_the_legal_moves_and_nothing_else(width, height, seed):
    chance, paper = random.Random(seed), PaperGame(width, height)
    for _ in range(chance.randrange(width * height)):
        paper.play(chance.choice(list(paper.cherries()) or ["pass"]))
        if not paper.legal_moves():
            break
    position, accepted = Position.from_moves(paper.moves, width, height), set()
    for move in ["pass", *(name(a) + name(b) for a in paper.cells for b in paper.cells)]:
        try:
            position.play(move)
        except IllegalMoveError:
            continue
        accepted.add(move)
    assert accepted == set(paper.legal_moves())


@pytest.mark.parametrize(
    ("moves", "error", "message"),
    [
        ("e4d4 d5d4", IllegalMoveError, "d5's tree has 1 cell, d4's has 2: the larger tree must"),
        ("e4d4 e4e5", IllegalMoveError, "e4 already has a pit, so it cannot take another"),
        ("e4d4 d4e4", IllegalMoveError, "e4 already has a pit, so it cannot be a root"),
        ("h1a2", IllegalMoveError, "h1 and a2 are not neighbours"),
        ("pass pass pass", IllegalMoveError, "the game is over"),
        ("h8h9", InvalidMoveError, "h9 is not on the 8x8 board"),
        ("d4-e4", InvalidMoveError, "'d4-e4' is not a move"),
    ],
)
def test_an_error_names_the_broken_rule(moves, error, message):
    with pytest.raises(error, match=f"^{message}"):
        Position.from_moves(moves.split())


@pytest.mark.parametrize("text", ["", "x" * 100_000, "\x1b[2J\n\u202e\ud800", "a1a2\n"], ids=len)
def test_an_error_is_short_and_printable_whatever_the_input(text):
    with pytest.raises(MoveError) as caught:
        Position.start().play(text)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 100


def test_a_move_may_be_typed_in_any_case():
    assert normalize_move(" D4E4\r\n") == "d4e4"


def test_a_position_is_a_value():
    position = Position.from_moves(["a1b1", "pass"], 3, 2)
    built = Position(3, 2, (0, 2, 1, 1, 1, 1), Color.BLACK, 1)
    assert {position, copy.deepcopy(position), pickle.loads(pickle.dumps(position))} == {built}
    assert built.margin == position.margin == -2
    assert position != Position(2, 3, built.sizes, Color.BLACK, 1)
    with pytest.raises(AttributeError):
        position.turn = Color.WHITE


@pytest.mark.parametrize(
    ("sizes", "passes"), [((4,), 0), ((1, 1, 1, 2), 0), ((5, -1, 0, 0), 0), ((1, 1, 1, 1), 3)]
)
def test_an_impossible_position_is_refused(sizes, passes):
    with pytest.raises(ValueError, match=r"sizes|passes"):
        Position(2, 2, sizes, Color.BLACK, passes)


@pytest.mark.parametrize("width", range(2, 9))
def test_keys_are_equal_exactly_under_the_symmetries_that_keep_the_owners(width):
    for height in range(2, 9):
        paper = PaperGame(width, height)
        cherries, start = paper.cherries(), Position.start(width, height)
        twins = {}
        for move, ends in cherries.items():
            twins.setdefault(start.play(move).canonical_key(), set()).add(ends)
        for group in twins.values():
            assert group == set(images(min(group), width, height))


def images(cells, width, height):
    mirrored = [(width - 1 - x, y) for x, y in cells]
    found = [cells, mirrored]
    found += [[(x, height - 1 - y) for x, y in image] for image in found]
    if width == height:
        found += [[(y, x) for x, y in image] for image in found]
    return [tuple(image) for image in found if sum(image[0]) % 2 == sum(cells[0]) % 2]


def test_keys_tell_apart_the_turn_the_passes_and_the_shape():
    positions = [
        Position(width, 6 // width, (1,) * 6, turn, passes)
        for width in (2, 3)
        for turn in Color
        for passes in range(3)
    ]
    assert len({position.canonical_key() for position in positions}) == 12


@pytest.mark.parametrize("text", ["4x3", " 4 X 3 ", "4×3"])
def test_a_size_is_width_then_height(text):
    assert parse_size(text) == (4, 3)


@pytest.mark.parametrize("text", ["", "8", "9x8", "1x4", "4x4x4", "-2x2"])
def test_a_bad_size_is_explained(text):
    with pytest.raises(ValueError, match=r"as in 8x8|each side has 2 to 8"):
        parse_size(text)


def test_the_text_board_shows_pits_stems_sizes_and_owners():
    assert draw_board(["c1b1", "b1b2", "b2a2"], 3, 2).splitlines() == [
        "2  W4---o    w",
        "        |",
        "1  b    o----o",
        "",
        "   a    b    c",
    ]


@given(st.lists(st.sampled_from(["a1b1", "b1a1", "a2a1", "b2b1", "b1b2", "a1b2", "pass", "x"])))
def test_replaying_at_once_agrees_with_playing_move_by_move(moves):
    def outcome(replay):
        try:
            position = replay()
        except MoveError as error:
            return type(error), str(error)
        return position, position.margin

    one_by_one = outcome(lambda: functools.reduce(Position.play, moves, Position.start(2, 2)))
    assert outcome(lambda: Position.from_moves(moves, 2, 2)) == one_by_one
