"""A person as the API shows them."""

from dataclasses import asdict

from pydantic import BaseModel, Field

from arena.accounts import tokens
from arena.accounts.ownership import names_of
from arena.model.contest import Account, Role
from arena.web.hosting import Hosting


class Person(BaseModel):
    id: int
    handle: str
    name: str
    role: Role
    email: str
    student_id: str
    deadline: str = Field(description="This person's own extension, in UTC; empty for none.")
    revoked: bool
    created_at: str
    last_login: str | None
    bots: list[str]


class Keyed(BaseModel):
    person: Person
    key: str = Field(description="Shown this once: only its hash is stored.")
    link: str = Field(description="Logs in with the key, in a browser or with `arena login`.")


def shown(site: Hosting, account: Account) -> Person:
    last_login = site.store.accounts.last_logins().get(account.id)
    return Person(**asdict(account), last_login=last_login, bots=names_of(site.store, account))


def everyone(site: Hosting) -> list[Person]:
    logins, bots = site.store.accounts.last_logins(), dict[int, list[str]]()
    for bot, owner in sorted(site.store.contest.owners().items()):
        bots.setdefault(owner, []).append(bot)
    return [
        Person(**asdict(each), last_login=logins.get(each.id), bots=bots.get(each.id, []))
        for each in site.store.accounts.all()
    ]


def keyed(site: Hosting, person: Person, key: str) -> Keyed:
    return Keyed(person=person, key=key, link=tokens.login_link(site.url, key))
