"""Building what an author has just handed in."""

import os
import threading

from arena.api.home import Home
from arena.pool.crew import sandbox_warning
from arena.submission import Builder, Program, Submission, check_kit_dependencies

_PATIENT_SECONDS = 8
_SLOW = "Still building. A first build fetches and compiles libraries; later ones reuse them."


def build(home: Home, submission: Submission) -> Program:
    if os.environ.get("ARENA_KIT_DEPENDENCIES_ONLY", "") not in ("", "0"):
        check_kit_dependencies(submission)
    home.prepare()
    home.say_once(sandbox_warning())
    reassurance = threading.Timer(_PATIENT_SECONDS, home.say_once, [_SLOW])
    reassurance.start()
    try:
        bundle = submission.bundle
        return Builder(home.cache).build(bundle.digest, submission.recipe, lambda: bundle.data)
    finally:
        reassurance.cancel()
