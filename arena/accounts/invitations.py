"""An invitation is a long link to send, and a short code to read off a slide."""

import hashlib
import re
import secrets
from dataclasses import dataclass

from arena.accounts.guesses import Guesses
from arena.accounts.people import MAX_TEXT, enrol
from arena.accounts.tokens import SECRET, digest_of, issue, new_secret
from arena.model import ForbiddenError, InputError
from arena.model.contest import Account, Role
from arena.model.text import one_line
from arena.model.times import now
from arena.store import Store
from arena.store.invitations import Invitation

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # Nothing that is read as 0, 1 or V.
_CODE_LENGTH = 9  # 44 bits.
_ENDINGS = {"revoked": "been revoked", "used up": "been used up", "expired": "expired"}


@dataclass(frozen=True, slots=True)
class Invited:
    """The only time that the secrets are known."""

    invitation: Invitation
    secret: str
    code: str


def _code_digest(code: str) -> str:
    """Stretched, since a code is short enough to search for in a stolen backup."""
    return hashlib.pbkdf2_hmac("sha256", code.encode(), b"arena invitation", 10_000).hex()


def invite(
    store: Store, by: Account, role: Role, uses: int | None, expires_at: str, note: str
) -> Invited:
    if expires_at and expires_at <= now():
        raise InputError("That expiry has already passed: choose a later one, or none.")
    secret, code = new_secret(), "".join(secrets.choice(_ALPHABET) for _ in range(_CODE_LENGTH))
    draft = Invitation(0, role, one_line(note, MAX_TEXT), uses, 0, expires_at, False, by.id, now())
    invitation = store.invitations.add(draft, digest_of(secret), _code_digest(code))
    return Invited(invitation, secret, f"{code[:3]}-{code[3:6]}-{code[6:]}")


def join(store: Store, guesses: Guesses, address: str, text: str, name: str) -> tuple[Account, str]:
    """`text` is a link, or a code however it was typed. Returns the new account and its key."""
    text = text.rpartition("#")[2].strip()
    code = "" if SECRET.fullmatch(text.lower()) else re.sub(r"[\W_]", "", text.upper())
    if code:
        guesses.spend(address, code)
    digest = _code_digest(code) if code else digest_of(text.lower())
    with store.database.writing():
        if not (invitation := store.invitations.by_hash(digest)):
            raise ForbiddenError("There is no such invitation: check each letter and digit.")
        if invitation.state != "open":
            ending = _ENDINGS[invitation.state]
            raise ForbiddenError(f"This invitation has {ending}: ask the organiser for another.")
        if code and invitation.role is not Role.ORGANISER:
            guesses.vouch(address, code)
        account = enrol(store, name, invitation.role)
        store.invitations.use(invitation.id)
        store.accounts.note_login(account.id)
        return account, issue(store, account)
