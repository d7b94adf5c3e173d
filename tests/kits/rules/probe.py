import sys

from bot import Position


def perft(position, depth):
    if depth == 0:
        return 1
    return sum(perft(position.play(move), depth - 1) for move in position.legal_moves)


for line in sys.stdin:
    width, height, depth, *moves = line.split()
    position = Position.start(int(width), int(height))
    for move in moves:
        position = position.play(move)
    scores = position.score("black"), position.score("white"), position.lead
    print(perft(position, int(depth)), *scores, *position.sizes, *position.legal_moves)
