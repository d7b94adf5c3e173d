"""The bots that a visitor's words mean. Only stored ones: a word here is never a path."""

from collections.abc import Sequence

from arena.model import BotVersion, InputError, did_you_mean
from arena.model.text import one_line, quoted
from arena.store import Store


def stored_bot(store: Store, word: str) -> BotVersion:
    """A name alone means its latest version."""
    name, at, number = one_line(word, 100).lower().partition("@")
    if not (versions := store.bots.named(name)):
        hint = did_you_mean(name, {bot.name for bot in store.bots.all()})
        raise InputError(f"There is no bot {quoted(name)}.{hint or ' Name one on the ladder.'}")
    for bot in reversed(versions):
        if not at or number == str(bot.version):
            return bot
    raise InputError(f"There is no {quoted(word)}: the latest is {versions[-1].label}.")


def eligible_bot(store: Store, word: str) -> BotVersion:
    bot = stored_bot(store, word)
    if bot.name in store.contest.rules().disqualified:
        raise InputError(f"'{bot.name}' has been disqualified: choose another bot.")
    return bot


def latest_bots(store: Store) -> list[BotVersion]:
    """Of each name that is not disqualified."""
    barred = store.contest.rules().disqualified
    return list({bot.name: bot for bot in store.bots.all() if bot.name not in barred}.values())


def default_field(store: Store) -> list[BotVersion]:
    """A remote bot could hold a tournament up for ever, so it plays only where it is named."""
    revoked = {account.id for account in store.accounts.all() if account.revoked}
    owners, barred = store.contest.owners(), store.contest.rules().disqualified
    latest = {bot.name: bot for bot in store.bots.all() if not bot.house and not bot.remote}
    return [
        bot
        for name, bot in latest.items()
        if name not in barred and owners.get(name) not in revoked
    ]


def field_of(
    store: Store, words: Sequence[str], everyone: bool, entered: Sequence[BotVersion] = ()
) -> list[BotVersion]:
    """Those named, in order. With `everyone`, then the default field's names that are lacking."""
    bots: list[BotVersion] = []
    for word in words:
        if (bot := eligible_bot(store, word)) in entered:
            raise InputError(f"{bot.label} is in the tournament already: name only newcomers.")
        if bot in bots:
            raise InputError(f"{bot.label} is named twice: name each bot once.")
        bots.append(bot)
    names = {bot.name for bot in (*entered, *bots)}
    return bots + [bot for bot in default_field(store) if everyone and bot.name not in names]
