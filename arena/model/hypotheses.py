"""The question that a sequential test answers."""

from dataclasses import dataclass

from arena.model.errors import InputError

MOST_ELO = {"logistic": 800, "normalized": 200}  # By model.


@dataclass(frozen=True, slots=True)
class Hypotheses:
    """Is the gain `elo0`, or `elo1`?"""

    elo0: float = 0.0
    elo1: float = 20.0
    model: str = "logistic"
    alpha: float = 0.05  # The chance of accepting a gain of elo0.
    beta: float = 0.05  # The chance of rejecting a gain of elo1.

    def __post_init__(self) -> None:
        if not (most := MOST_ELO.get(self.model)):
            raise InputError(f"--model must be {' or '.join(MOST_ELO)}.")
        if not -most <= self.elo0 < self.elo1 <= most:
            raise InputError(
                f"--elo0 ({self.elo0:g}) must be below --elo1 ({self.elo1:g}), and both from "
                f"-{most} to {most} in the {self.model} model."
            )
        for name, chance in (("alpha", self.alpha), ("beta", self.beta)):
            if not 1e-9 <= chance < 0.5:
                raise InputError(f"--{name} must be a chance below 0.5, such as 0.05: {chance:g}.")
