"""Setting a home up as a contest, each time that it is served."""

from arena.accounts.people import enrol
from arena.accounts.tokens import replace_key
from arena.api.home import Home
from arena.api.options import Options
from arena.contest.ladder.setup import open_ladder
from arena.contest.rules import MAX_TITLE
from arena.model.contest import Role
from arena.model.text import check_name, one_line
from arena.store import Store


def open_contest(
    home: Home, options: Options, *, ladder: str | None, title: str | None, private: bool | None
) -> None:
    """What is None stays as it was."""
    name = check_name(ladder or home.store.contest.rules().ladder, "tournament")
    open_ladder(home, name, options)
    asked = {"ladder": name, "title": one_line(title or "", MAX_TITLE) or None, "private": private}
    home.store.contest.change_rules(**{rule: to for rule, to in asked.items() if to is not None})


def organiser_key(store: Store, *, anew: bool) -> str | None:
    """Only hashes are stored, so a key can be shown once: when it is made."""
    with store.database.writing():
        organisers = [each for each in store.accounts.all() if each.is_organiser]
        account = next((each for each in organisers if not each.revoked), None)
        if account and not anew:
            return None
        return replace_key(store, account or enrol(store, "Organiser", Role.ORGANISER))
