"""Plays any legal move at once, over stdin and stdout."""

import random
import sys

for line in sys.stdin:
    kind, _, rest = line.partition(" ")
    if kind == "legal":
        legal = rest.split()
    elif kind == "go":
        sys.stdout.write(random.choice(legal) + "\n")
        sys.stdout.flush()
    elif kind == "start":
        random.seed(int(rest.split()[3]))
        print("ready", flush=True)
