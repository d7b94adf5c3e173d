"""One process of a bot on its author's machine, spoken to in the protocol's messages."""

import contextlib
import hmac
import queue
import re
import secrets
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
import psutil

from arena.client.connect.building import LocalProgram
from arena.model import BotError
from arena.model.text import quoted
from arena.protocol.v1 import referee_pb2 as wire

SERVICE = "arena.protocol.v1.Referee"
COLORS = {wire.COLOR_BLACK: "black", wire.COLOR_WHITE: "white"}
_LOOKS_LIKE_A_MOVE = re.compile(r"[a-z][0-9]+\W?[a-z][0-9]+|pass|resign", re.IGNORECASE)
_LONGEST_LINE = 32 * 1024
_EXIT_SECONDS = 1.0


class LocalBot:
    """`answers` gets what it says, and None when it has gone."""

    def __init__(self, program: LocalProgram, say: Callable[[str], None]) -> None:
        self.answers: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.has_dialled = threading.Event()
        self._questions: queue.SimpleQueue[wire.RefereeMessage | None] = queue.SimpleQueue()
        self._owed: deque[wire.RefereeMessage] = deque()
        self._say, self._server = say, None
        env, talks = program.env, program.protocol == "stdio"
        if not talks:
            self._token = secrets.token_hex(16)
            self._server, address = self._serve(program)
            env = env | {"ARENA_ADDRESS": address, "ARENA_TOKEN": self._token}
        try:
            self.process = subprocess.Popen(
                program.command,
                cwd=program.workdir,
                env=env,
                stdin=subprocess.PIPE if talks else subprocess.DEVNULL,
                stdout=subprocess.PIPE if talks else 2,  # Our stdout is for results.
                start_new_session=True,  # Ctrl-C is for us, who then end the bot.
            )
        except OSError as error:
            raise BotError(
                f"Cannot start {quoted(program.command[0])}: {error.strerror}."
            ) from None
        if talks:
            self.has_dialled.set()
        for job in (self._write_lines, self._read_lines) if talks else ():
            threading.Thread(target=job, daemon=True).start()

    def tell(self, message: wire.RefereeMessage) -> None:
        self._questions.put(message)

    def _serve(self, program: LocalProgram) -> tuple[grpc.Server, str]:
        server = grpc.server(ThreadPoolExecutor(2), options=[("grpc.so_reuseport", 0)])
        play: Any = grpc.stream_stream_rpc_method_handler(self._play)
        handlers = grpc.method_handlers_generic_handler(SERVICE, {"Play": play})
        server.add_generic_rpc_handlers([handlers])
        if program.socket:
            server.add_insecure_port(address := f"unix://{program.socket}")
        else:
            address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        server.start()
        return server, address

    def _play(self, answers: Iterator[bytes], call: grpc.ServicerContext) -> Iterator[bytes]:
        offered = str(dict(call.invocation_metadata()).get("authorization", "")).encode()
        if not hmac.compare_digest(offered, f"Bearer {self._token}".encode()):
            cure = 'Send the metadata "authorization: Bearer <ARENA_TOKEN>".'
            call.abort(grpc.StatusCode.UNAUTHENTICATED, cure)
        if self.has_dialled.is_set():
            call.abort(grpc.StatusCode.ALREADY_EXISTS, "Play on one stream.")
        call.send_initial_metadata(())
        self.has_dialled.set()
        threading.Thread(target=self._read_stream, args=(answers,), daemon=True).start()
        for message in iter(self._questions.get, None):
            yield message.SerializeToString()

    def _read_stream(self, answers: Iterator[bytes]) -> None:
        with contextlib.suppress(grpc.RpcError):
            for answer in answers:
                self.answers.put(answer)
        self.answers.put(None)

    def _write_lines(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as stdin:
            for message in iter(self._questions.get, None):
                if message.WhichOneof("kind") in ("game_start", "turn"):
                    self._owed.append(message)
                stdin.write(_lines(message).encode())
                stdin.flush()

    def _read_lines(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stdout:
            while data := stdout.readline(_LONGEST_LINE):
                if line := data.decode("utf-8-sig", errors="replace").strip():
                    answer = self._interpret(line)
                    self.answers.put(answer.SerializeToString())
                    if not answer.WhichOneof("kind"):
                        break
            else:
                self.answers.put(None)

    def _interpret(self, line: str) -> wire.BotMessage:
        """What is no answer goes on as an empty message: the record is public, the line is not."""
        word, comment, *_ = [*line.split(None, 1), ""]
        owed = self._owed.popleft() if self._owed else wire.RefereeMessage()
        if owed.HasField("game_start") and word.lower() == "ready":
            return wire.BotMessage(ready=wire.Ready())
        if owed.HasField("turn") and _LOOKS_LIKE_A_MOVE.fullmatch(word):
            return wire.BotMessage(move=wire.Move(ply=owed.turn.ply, move=word, comment=comment))
        self._say(f"The bot wrote {quoted(line)}, which is no answer: print debugging to stderr.")
        return wire.BotMessage()

    def stop(self) -> None:
        family = []
        with contextlib.suppress(psutil.Error):
            family = psutil.Process(self.process.pid).children(recursive=True)
        self._questions.put(None)
        self.answers.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_EXIT_SECONDS)
        self.process.kill()
        self.process.wait()
        for child in family:
            with contextlib.suppress(psutil.Error):
                child.kill()
        if self._server:
            self._server.stop(0).wait()


def _lines(message: wire.RefereeMessage) -> str:
    start, turn, end = message.game_start, message.turn, message.game_end
    match message.WhichOneof("kind"):
        case "game_start":
            return f"start {start.width} {start.height} {COLORS[start.color]} {start.seed}\n"
        case "turn":
            clocks = turn.time_left_ms, turn.increment_ms, int(turn.per_move)
            rows = (
                ("moves", *turn.moves),
                ("sizes", *turn.sizes),
                ("legal", *turn.legal_moves),
                ("go", *clocks, turn.opponent_time_left_ms),
            )
            return "".join(" ".join(map(str, row)) + "\n" for row in rows)
        case "game_end":
            result = "void" if end.aborted else COLORS.get(end.winner, "draw")
            return f"end {result} {end.black_score} {end.white_score} {end.reason}\n"
    return ""
