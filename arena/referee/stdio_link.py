"""The protocol as lines of text on a bot's stdin and stdout."""

import contextlib
import fcntl
import os
import re
import select
import sys
import termios
import time
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path

from arena.game.board import SIDES, board_of
from arena.model import GameRecord
from arena.referee.link import HungUp, Pipes, Violation
from arena.referee.seat import MAX_MESSAGE_BYTES, Answer, Start, Turn

_LOOKS_LIKE_A_MOVE = re.compile(r"[a-z][0-9]+\W?[a-z][0-9]+|pass|resign", re.IGNORECASE)
_NUMBERS = [str(number) for number in range(65)]
# Nearly every answer is one of these lines, which then need no parsing.
_BARE_MOVES = {f"{move}\n".encode(): Answer(move) for move in board_of(SIDES[-1], SIDES[-1]).moves}
_NO_BYTES = bytes(4)
_NEWLINE = ord("\n")
_LATE_WAIT = _FLUSH_WAIT = 0.5
_USE_STDERR = "(the line is in its log); stdout is for answers, so print debugging to stderr"


def _lines(question: Start | Turn) -> str:
    if isinstance(question, Start):
        return f"start {question.width} {question.height} {question.color} {question.seed}\n"
    position, control = question.position, question.time
    return (
        f"{' '.join(['moves', *question.moves])}\n"
        f"sizes {' '.join(itemgetter(*position.sizes)(_NUMBERS))}\n"
        f"legal {' '.join(position.legal_moves)}\n"
        f"go {question.time_left_ms} {control.increment_ms} {int(control.per_move)} "
        f"{question.opponent_time_left_ms}\n"
    )


class StdioLink:
    def __init__(self) -> None:
        self.env: Mapping[str, str] = {}
        self.sockets: tuple[Path, ...] = ()
        self._unread = b""
        self._owed: Start | Turn | None = None
        self._question_size = 0
        self._poll = select.poll()

    def attach(self, process: Pipes) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._stdin, self._stdout = process, process.stdin, process.stdout.fileno()
        os.set_blocking(self._stdin.fileno(), False)
        self._poll.register(self._stdout, select.POLLIN)

    def _write(self, text: str) -> None:
        data = text.encode()
        try:
            written = self._stdin.write(data)
        except BrokenPipeError:
            return  # A bot that is gone may have left last words, which the next read finds.
        if written != len(data):
            raise Violation("answers without reading its input")

    def ask(self, question: Start | Turn) -> None:
        text = _lines(question)
        self._owed, self._question_size = question, len(text)
        self._write(text)

    def _has_seen_the_question(self) -> bool:
        """A line names no ply, but one written before the question was read cannot answer it."""
        in_the_pipe = fcntl.ioctl(self._stdin, termios.FIONREAD, _NO_BYTES)
        return int.from_bytes(in_the_pipe, sys.byteorder) < self._question_size

    def _read(self, seconds: float) -> bool:
        if not self._poll.poll(seconds * 1000):
            return False
        if not (data := os.read(self._stdout, MAX_MESSAGE_BYTES)):
            raise HungUp("closed its stdout")
        self._unread = (self._unread + data).lstrip()
        if not self._unread:
            self._process.note(data)  # Blank lines are allowed, but count as output.
        return True

    def is_quiet(self) -> bool:
        return not self._unread and not self._poll.poll(0)

    def receive(self, seconds: float) -> Answer | None:
        deadline = time.monotonic() + seconds
        while _NEWLINE not in self._unread and len(self._unread) <= MAX_MESSAGE_BYTES:
            if seconds < 0 or not self._read(seconds):
                return None
            answer = _BARE_MOVES.get(self._unread)
            if answer and isinstance(self._owed, Turn) and self._has_seen_the_question():
                self._unread, self._owed = b"", None
                return answer
            seconds = deadline - time.monotonic()
        line, _, rest = self._unread.partition(b"\n")
        self._unread = rest.lstrip()
        try:
            return self._interpret(line)
        except Violation:
            self._process.note(b"[stdout] " + line[:1000] + b"\n")
            raise

    def _interpret(self, line: bytes) -> Answer:
        owed, self._owed = self._owed, None
        if len(line) > MAX_MESSAGE_BYTES:
            raise Violation("wrote a line longer than 64 KiB")
        try:
            word, comment, *_ = [*line.decode().removeprefix("\ufeff").split(None, 1), "", ""]
        except UnicodeDecodeError:
            raise Violation("wrote bytes that are not UTF-8 to stdout") from None
        is_move = _LOOKS_LIKE_A_MOVE.fullmatch(word)
        if isinstance(owed, Turn):
            if not is_move:
                raise Violation(f"wrote something other than a move such as d4e4 {_USE_STDERR}")
            if self._has_seen_the_question():
                return Answer(word, comment.rstrip())
        elif owed and word.lower() == "ready":
            return Answer()
        if is_move:
            raise Violation("sent a move out of turn: write one move for each 'go'")
        if owed:
            raise Violation(f"answered 'start' with something other than 'ready' {_USE_STDERR}")
        raise Violation(f"wrote to stdout out of turn {_USE_STDERR}")

    def why_silent(self) -> str:
        if self._unread:
            return ": it did not end its answer with a newline"
        if not self._process.is_reading():
            return ""
        with contextlib.suppress(HungUp):
            if self._read(_LATE_WAIT):
                return ""  # It has just answered, or one thread was reading while another thought.
            # It is waiting for us. If an answer is stuck in its buffer, exiting shakes that out.
            self.hang_up()
            self._read(_FLUSH_WAIT)
        if self._unread:
            return ": it wrote its answer but did not flush stdout, so flush after every line"
        question = "'start' with 'ready'" if isinstance(self._owed, Start) else "'go' with a move"
        return f": it was waiting for input, so answer {question} and flush stdout"

    def announce(self, record: GameRecord) -> None:
        if not self._stdin.closed:
            scores = f"{record.black_score} {record.white_score}"
            with contextlib.suppress(Violation):
                self._write(f"end {record.result} {scores} {record.reason}\n")

    def hang_up(self) -> None:
        self._stdin.close()

    def close(self) -> None:
        """The pipes go with the process."""
