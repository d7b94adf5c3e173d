"""psyleague's referee: one 8x8 game between two stdio bots, with its result as JSON.

It is as light as it can be: no clock, no sandbox, no record, and no import from the arena.
"""

import json
import random
import subprocess
import sys

OPENING_PLIES = 4
CHERRIES = {
    f"{'abcdefgh'[x]}{y + 1}{'abcdefgh'[to_x]}{to_y + 1}": (8 * y + x, 8 * to_y + to_x)
    for x in range(8)
    for y in range(8)
    for to_x, to_y in ((x - 1, y), (x, y - 1), (x, y + 1), (x + 1, y))
    if 0 <= to_x < 8 and 0 <= to_y < 8
}


def ask(bot: "subprocess.Popen[bytes]", question: str) -> str:
    assert bot.stdin
    assert bot.stdout
    bot.stdin.write(question.encode())
    bot.stdin.flush()
    return bot.stdout.readline().decode().strip()


def main() -> None:
    bots = [
        subprocess.Popen(
            [sys.executable, "-S", path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        for path in sys.argv[1:]
    ]
    for bot, color in zip(bots, ("black", "white"), strict=True):
        ask(bot, f"start 8 8 {color} {random.getrandbits(31)}\n")
    sizes = [1] * 64
    moves: list[str] = []
    while moves[-2:] != ["pass", "pass"]:
        legal = [move for move, (pit, root) in CHERRIES.items() if sizes[pit] >= sizes[root] > 0]
        if len(moves) < OPENING_PLIES:
            move = random.choice(legal)
        else:
            move = ask(
                bots[len(moves) % 2],
                f"{' '.join(['moves', *moves])}\nsizes {' '.join(map(str, sizes))}\n"
                f"legal {' '.join([*legal, 'pass'])}\ngo 2000 50 0 2000\n",
            )
        if move in legal:
            pit, root = CHERRIES[move]
            sizes[pit], sizes[root] = 0, sizes[pit] + sizes[root]
        elif move != "pass":
            sys.exit(f"{move!r} is not a legal move")
        moves.append(move)
    for bot in bots:
        bot.kill()
        bot.wait()
    black = sum(size for cell, size in enumerate(sizes) if sum(divmod(cell, 8)) % 2 == 0)
    ranks = [int(black < 32), int(black > 32)]
    result = {"ranks": ranks, "errors": [0, 0], "test_data": {}, "player_data": [{}, {}]}
    print(json.dumps(result))


main()
