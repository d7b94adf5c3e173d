"""Which bots a visitor may play. A visitor's word is only ever compared with their names."""

from arena.api.home import Home
from arena.api.roster import Roster
from arena.model import BotVersion, MachineError, NotFoundError
from arena.model.house import HOUSE_BOTS
from arena.model.text import quoted


class Opponents:
    """`guest` is the choice of the home's own user, who is also offered every house bot."""

    def __init__(self, home: Home, guest: BotVersion | None = None) -> None:
        self._home, self._guest = home, guest

    def _stored(self) -> list[BotVersion]:
        store = self._home.store
        barred = store.contest.rules().disqualified
        return [bot for bot in store.bots.all() if not bot.remote and bot.name not in barred]

    def offered(self) -> list[tuple[str, bool]]:
        """Each one's word, and whether it is a house bot. Those come first, weakest first."""
        latest = {bot.name: bot for bot in self._stored()}
        house = [name for name in HOUSE_BOTS if self._guest or name in latest]
        bots = [*latest.values(), *([self._guest] if self._guest else [])]
        others = dict.fromkeys(bot.label for bot in bots if not bot.house)
        return [(name, True) for name in house] + [(label, False) for label in others]

    def find(self, word: str) -> BotVersion:
        word = word.strip().lower()
        if self._guest and word == self._guest.label:
            return self._guest
        if self._guest and word in HOUSE_BOTS:
            try:
                return Roster(self._home).house_bot(word)
            except MachineError as error:
                raise NotFoundError(f"{word} cannot play here. {error}") from None
        for bot in reversed(self._stored()):
            if word in (bot.name, bot.label):
                return bot
        raise NotFoundError(f"There is no bot {quoted(word)} to play here: choose another.")


def word_for(bot: BotVersion, asked: str) -> str:
    """As `offered` lists it: a house bot goes by its name, unless a version was asked for."""
    return bot.name if bot.house and "@" not in asked else bot.label
