"""What a reader must know beside an Elo table, in the same words wherever it is shown."""

import pandas as pd

from arena.model.text import counted, one_line

_LONGEST_NAME = 60


def remarks(table: pd.DataFrame) -> list[str]:
    facts = table.attrs
    said = list(facts.get("scope", ()))
    said += [
        f"{one_line(bot, _LONGEST_NAME)} is anchored at {elo:g}, and the intervals in its group "
        "are of the gap to it."
        for bot, elo in facts["anchor"].items()
    ]
    if share := facts["repeat_share"]:
        amount = f"{min(share, 0.999):.1%}" if share >= 0.001 else "Under 0.1%"
        said.append(f"{amount} of the games repeat another move for move, and add no certainty.")
    for pairing in facts["misfits"]:
        bot, opponent = (one_line(pairing[side], _LONGEST_NAME) for side in ("bot", "opponent"))
        said.append(
            f"Badly explained: {bot} scored {pairing['score']:.0%} against {opponent}, "
            f"where the ratings expect {pairing['expected']:.0%}."
        )
    if more := facts["misfit_count"] - len(facts["misfits"]):
        said.append(f"The ratings explain {counted(more, 'more pairing')} badly.")
    return said
