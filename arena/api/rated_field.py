"""Which bots and games are rated together, and what their table says beyond the fit."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.api.home import Home
from arena.model import BotVersion, Tournament
from arena.model.tournaments import LADDER
from arena.rating import DEFAULT_PRIOR
from arena.rating.leaderboard import MAX_BOTS, Ratings, assess
from arena.tournament.formats import ladder


@dataclass(frozen=True, slots=True)
class Field:
    """What is rated together."""

    results: pd.DataFrame
    bots: dict[str, BotVersion]  # By label.
    scope: list[str]
    is_ladder: bool = False

    @property
    def latest(self) -> dict[str, str]:
        """A label for each name."""
        by_age = sorted(self.bots.items(), key=lambda entry: entry[1].version)
        return {bot.name: label for label, bot in by_age}


def field_of(
    home: Home, tournament: Tournament, results: pd.DataFrame, every_version: bool
) -> Field:
    labels, scope = tournament.labels, list(_withdrawals(tournament))
    is_ladder, slots = tournament.format == LADDER, ladder.standing_slots(tournament)
    if is_ladder:
        barred = home.store.contest.rules().disqualified
        standing = ladder.standing_slots(tournament, barred)
        current = ladder.current_slots(tournament, barred)
        most = MAX_BOTS if every_version else len(current) + ladder.OLD_VERSIONS_RATED
        black, white = (pd.Categorical(results[side], labels).codes for side in ("black", "white"))
        slots = standing
        if len(standing) > (most := min(most, MAX_BOTS)):
            games = Counter(zip(black.tolist(), white.tolist(), strict=True))
            slots = sorted(ladder.rated_slots(standing, current, games, most))
            scope.append(
                f"Of {len(standing):,} versions, {most:,} are rated. The games of the rest, which "
                "have met today's bots least, are left out."
            )
        if len(slots) < len(labels):
            results = results[np.isin(black, slots) & np.isin(white, slots)]
    bots = {labels[slot]: tournament.entrants[slot] for slot in slots}
    return Field(results, bots, scope, is_ladder)


def pooled(fields: Sequence[Field], what: str) -> Field:
    return Field(
        pd.concat([each.results for each in fields], ignore_index=True),
        {label: bot for each in fields for label, bot in each.bots.items()},
        [what, *(sentence for each in fields for sentence in each.scope)],
    )


def assess_field(
    field: Field,
    *,
    only_latest: bool,
    prior: float = DEFAULT_PRIOR,
    anchor: Mapping[str, float] | None = None,
) -> Ratings:
    hidden = set(field.bots) - set(field.latest.values()) if only_latest else set()
    ratings = assess(field.results, bots=field.bots, prior=prior, anchor=anchor, hidden=hidden)
    table = ratings.table
    table["remote"] = np.array([field.bots[label].remote for label in table["bot"]], dtype=bool)
    if field.is_ladder:
        table["provisional"] = table["games"] - table["repeats"] < ladder.PROVISIONAL_GAMES
    table.attrs["scope"] = field.scope
    return ratings


def _withdrawals(tournament: Tournament) -> Iterator[str]:
    labels, told = tournament.labels, set()
    standing = {tournament.entrants[slot].name for slot in ladder.standing_slots(tournament)}
    for each in tournament.withdrawals:
        who = labels[each.slot]
        if tournament.format == LADDER and each.disqualified:  # Once for all of its versions.
            name = tournament.entrants[each.slot].name
            who = who if name in standing else name
        if who in told:
            continue
        told.add(who)
        fate = "disqualified" if each.disqualified else "withdrawn"
        why = f" ({each.reason})" if each.reason else ""
        yield (f"{who} was {fate} from {tournament.name}{why}. Its games there count for nobody.")
