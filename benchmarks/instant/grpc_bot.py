"""Plays any legal move at once, over gRPC."""

import random

from arena.sdk import run

run(lambda position: random.choice(position.legal_moves))
