"""How a confined process ended."""

import signal
from dataclasses import dataclass

from arena.model import Reason
from arena.sandbox.confinement import MAX_OUTPUT_MB, WRITABLE_MB, Confinement


@dataclass(frozen=True, slots=True)
class Ending:
    phrase: str  # Follows its name in a sentence: "exited with code 1".
    reason: Reason | None  # None when it was not the process's own doing.
    exit_code: int | None = None


def exit_phrase(code: int) -> str:
    names = {number.value: number.name for number in signal.Signals}
    if -code in names:
        return f"was killed by {names[-code]}"
    if code - 128 in names:  # How bubblewrap and shells report a signal.
        return f"was killed by {names[code - 128]} (exit code {code})"
    return f"exited with code {code}"


def ending_from(report: str, confinement: Confinement) -> Ending:
    """Reads the warden's last line."""
    if report.startswith("exit "):
        code = int(report.split()[1])
        return Ending(exit_phrase(code), Reason.CRASH, code)
    if report == "memory":
        return Ending(f"used more than {confinement.memory_mb} MB of memory", Reason.MEMORY_LIMIT)
    breaches = {
        "tasks": f"ran more than {confinement.max_tasks} processes and threads",
        "scratch": f"stored more than {confinement.scratch_mb} MB in its scratch folder",
        "written": f"wrote more than {WRITABLE_MB} MB",
        "output": f"printed more than {MAX_OUTPUT_MB} MB",
    }
    if report in breaches:
        return Ending(breaches[report], Reason.RESOURCE_LIMIT)
    if report == "unstarted":
        return Ending("could not be put in its sandbox", None)
    return Ending("was ended from outside its sandbox", None)
