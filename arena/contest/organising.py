"""What the organiser does to tournaments. Each change is one transaction in the store."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, Literal

from arena.api.options import Options
from arena.contest.field import field_of
from arena.contest.hosted import State, host, state_of, tournament_named
from arena.model import InputError, Tournament
from arena.model.defaults import DEFAULT_SPRT_GAMES
from arena.model.hypotheses import Hypotheses
from arena.model.tournaments import GAUNTLET, HEAD_TO_HEAD, LADDER, SPRT
from arena.store import Store
from arena.store.hosted import Wish
from arena.tournament.book import parse_book

Action = Literal["pause", "resume", "retry", "extend", "cancel"]
_ACTIONS: dict[State, tuple[Action, ...]] = {
    "running": ("pause", "extend", "cancel"),
    "paused": ("resume", "extend", "cancel"),
    "unfinished": ("resume", "extend", "cancel"),
    "failed": ("retry", "extend", "cancel"),
    "finished": ("extend",),
    "cancelled": (),
}
_WISHES: dict[Action, Wish] = {"pause": "paused", "cancel": "cancelled"}
_OUTCOMES: dict[Action, State] = {"pause": "paused", "resume": "running", "cancel": "cancelled"}
_SETTINGS = [each.name for each in (*fields(Options), *fields(Hypotheses))]
_FLAG = re.compile(rf"(?<![\w'-])--({'|'.join(_SETTINGS).replace('_', '-')})\b")


@contextlib.contextmanager
def _without_flags() -> Iterator[None]:
    """The checks are the command line's, and a visitor has fields instead of its flags."""
    try:
        yield
    except InputError as error:
        plain = _FLAG.sub(lambda flag: f'"{flag[1].replace("-", " ")}"', str(error))
        raise type(error)(plain) from None


def start(
    store: Store,
    name: str,
    kind: str,
    bots: Sequence[str],
    everyone: bool,
    chosen: Mapping[str, Any],
    say: Callable[[str], None],
) -> Tournament:
    """`chosen` has fields of Options and of Hypotheses, with `openings` as the text itself."""
    settings = dict(chosen)
    text = settings.pop("openings", "").strip() and chosen["openings"]
    test = {f.name: settings.pop(f.name) for f in fields(Hypotheses) if f.name in settings}
    if test and kind != SPRT:
        raise InputError(f'"{min(test)}" is for the format sprt: leave it out.')
    if text and "opening_plies" in settings:
        raise InputError('"openings" and "opening plies" both choose the openings: give one.')
    if kind in HEAD_TO_HEAD and (len(bots) != 2 or everyone):
        raise InputError(f"The format {kind} is between two bots: name exactly two.")
    if kind == GAUNTLET and not bots:
        raise InputError("In a gauntlet the first bot meets all the others: name that bot.")
    with _without_flags():
        options = _options(kind, settings | ({"opening_plies": 0} if text else {}))
        if kind == SPRT and not options.games:
            options = replace(options, games=DEFAULT_SPRT_GAMES)
        hypotheses = Hypotheses(**test) if kind == SPRT else None
        book = parse_book("the openings", text, options.new_settings(), say) if text else ()
        with store.database.writing():
            new = options.new_tournament(name, kind, field_of(store, bots, everyone), book)
            parameters = replace(new.parameters, hypotheses=hypotheses)
            return host(store, replace(new, parameters=parameters))


def _options(kind: str, settings: Mapping[str, Any]) -> Options:
    options = Options(**settings)
    if kind == SPRT and not options.games:  # Its games are a limit, so either word will do.
        options = replace(options, games=options.max_games, max_games=None)
    options.check_fit(kind)
    return options


def actions_for(store: Store, tournament: Tournament, state: State) -> list[Action]:
    name, actions = tournament.name, list(_ACTIONS[state])
    order = store.hosted.order(name)
    if tournament.format == LADDER:  # It retries by itself.
        return [each for each in actions if each not in ("extend", "cancel")]
    if state == "running" and store.games.set_aside_counts(name):
        actions.insert(1, "retry")
    if state == "running" and (not order or order.settled):  # By `arena run`.
        return []
    if order and order.challenger is not None:  # Its limits hold for everyone.
        return [each for each in actions if each != "extend"]
    return actions


def _check_allowed(store: Store, tournament: Tournament, state: State, action: Action) -> None:
    if action in (allowed := actions_for(store, tournament, state)):
        return
    what = "the ladder" if tournament.format == LADDER else f"'{tournament.name}'"
    if allowed:
        cure = f"you can {' or '.join(allowed)} it"
    else:
        cure = "stop the command that runs it" if state == "running" else "start another"
    raise InputError(f"You cannot {action} {what}. Its state is '{state}': {cure}.")


def steer(store: Store, name: str, action: Action) -> Tournament:
    """Pauses, resumes, retries or cancels it. Asking for what is so already changes nothing."""
    with store.database.writing():
        tournament = tournament_named(store, name)
        if (state := state_of(store, tournament)) != _OUTCOMES.get(action):
            _check_allowed(store, tournament, state, action)
            if action not in _WISHES:
                store.hosted.forget_set_aside(name)
            store.hosted.wish(name, _WISHES.get(action, "running"))
    return tournament


def extend(
    store: Store, name: str, bots: Sequence[str], everyone: bool, chosen: Mapping[str, Any]
) -> Tournament:
    """A paused tournament stays paused. Any other is played on."""
    with _without_flags(), store.database.writing():
        stored = tournament_named(store, name)
        _check_allowed(store, stored, state := state_of(store, stored), "extend")
        if stored.format in HEAD_TO_HEAD and (bots or everyone):
            raise InputError(f"'{name}' is between two bots, and takes no more: add games instead.")
        options = _options(stored.format, chosen)
        if clause := options.contradiction(stored):
            raise InputError(f"'{name}' was set up {clause}.")
        late = field_of(store, bots, everyone, stored.entrants)
        if (grown := options.extended(stored, [*stored.entrants, *late])) == stored:
            raise InputError(f"That adds nothing to '{name}': raise its games, or add a bot.")
        store.tournaments.save(grown)
        store.hosted.forget_set_aside(name)
        store.hosted.wish(name, "paused" if state == "paused" else "running")
    return grown
