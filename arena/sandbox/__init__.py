"""A confined process: what it sees, what it may use, and that nothing of it is left behind."""

from arena.sandbox.confinement import Confinement
from arena.sandbox.cores import claim_core, core_count
from arena.sandbox.ending import Ending
from arena.sandbox.orders import Isolation, isolation, private_folder
from arena.sandbox.process import ConfinedProcess, Finished, run_confined

__all__ = [
    "ConfinedProcess",
    "Confinement",
    "Ending",
    "Finished",
    "Isolation",
    "claim_core",
    "core_count",
    "isolation",
    "private_folder",
    "run_confined",
]
