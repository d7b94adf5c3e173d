"""Bots by name: submitting them, and finding the version that a word on a command line means."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arena.api.building import build
from arena.api.home import Home
from arena.model import BotVersion, InputError, MachineError, Settings, did_you_mean
from arena.model.bots import MAX_NOTE
from arena.model.defaults import DEFAULT_MEMORY_MB, DEFAULT_STARTUP_SECONDS
from arena.model.house import HOUSE, HOUSE_BOTS
from arena.model.text import check_name, one_line, printable, quoted
from arena.model.times import now
from arena.submission import Submission, check_kit_dependencies, read_submission

MAX_LAUNCH = 4096


def is_path(word: str) -> bool:
    return word in (".", "..") or "/" in word or os.sep in word


class Roster:
    """With `settings`, a trial uses their memory and start-up limits."""

    def __init__(self, home: Home, settings: Settings | None = None) -> None:
        self._home, self._bots = home, home.store.bots
        self._memory = settings.memory_mb if settings else DEFAULT_MEMORY_MB
        self._startup = settings.startup_seconds if settings else DEFAULT_STARTUP_SECONDS

    def submit(
        self,
        path: Path,
        *,
        name: str | None = None,
        note: str = "",
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        trial: bool = True,
        kit_dependencies_only: bool = False,
    ) -> BotVersion:
        _check_launch(args, env or {})
        if len(note) > MAX_NOTE:
            raise InputError(f"A note holds at most {MAX_NOTE} characters: shorten it.")
        if name is not None:
            check_name(name, "bot")
        submission = read_submission(path, homes=[self._home.path])
        if not name and self._home.store.contest.owner_of(submission.name):
            raise InputError(
                f"'{submission.name}' belongs to an author in this home's contest: choose another "
                f"with --name, or replace their bot with --name {submission.name}."
            )
        name = name or submission.name
        if name in HOUSE_BOTS:
            raise InputError(f"'{name}' is a house bot's name: choose another with --name.")
        if any(bot.remote for bot in self._bots.named(name)):
            raise InputError(f"'{name}' is a remote bot's name: choose another with --name.")
        if kit_dependencies_only:
            check_kit_dependencies(submission)
        if submission.left_out:
            self._home.say(submission.left_out_notice)
        bot = replace(version_of(submission), name=name, note=one_line(note, MAX_NOTE))
        bot = replace(bot, args=tuple(args), env=dict(env or {}))
        if known := self._known(bot, submission):
            latest = self._bots.named(name)[-1]
            still = "" if latest == known else f" The name alone still means {latest.label}."
            self._home.say(f"These are the same files as {known.label}: no new version.{still}")
            return known
        return self._admit(bot, submission, trial)

    def _known(self, bot: BotVersion, submission: Submission) -> BotVersion | None:
        """The version that has these files. If its stored copy has been damaged, they mend it."""
        known = self._bots.same_as(bot)
        if known and self._bots.bundle(bot.bundle) != submission.bundle.data:
            self._home.prepare()
            self._bots.put_bundle(bot.bundle, submission.bundle.data)
        return known

    def _admit(
        self, bot: BotVersion, submission: Submission, trial: bool, *, draft: bool = False
    ) -> BotVersion:
        from arena.referee import try_out  # Loads gRPC, which a known bot does not need.

        program = build(self._home, submission)
        if trial:
            tried = try_out(bot, program, self._memory, self._startup)
            bot = replace(bot, clock_share=tried.clock_share)
            if tried.warning and not bot.house:
                self._home.say(f"Warning: {tried.warning}")
        return self._bots.add(bot, submission.bundle.data, draft=draft)

    def _draft(self, path: Path) -> BotVersion:
        """Stored so that its games can be replayed, but not a version, and never listed."""
        submission = read_submission(path, homes=[self._home.path])
        bot = version_of(submission)
        known = self._bots.same_as(bot, draft=True)
        return known or self._admit(bot, submission, trial=True, draft=True)

    def house_bot(self, name: str) -> BotVersion:
        submission = read_submission(HOUSE / name)
        bot = replace(version_of(submission), house=True)
        return self._known(bot, submission) or self._admit(bot, submission, trial=True)

    def house_bots(self) -> list[BotVersion]:
        """Those that this machine can build."""
        bots = []
        for name in HOUSE_BOTS:
            try:
                bots.append(self.house_bot(name))
            except MachineError as error:
                self._home.say(f"The house bot {name} is left out. {error}")
        return bots

    def latest_submitted(self) -> list[BotVersion]:
        uploaded = (bot for bot in self._bots.all() if not bot.house and not bot.remote)
        return list({bot.name: bot for bot in uploaded}.values())

    def knows(self, name: str) -> bool:
        return name in HOUSE_BOTS or bool(self._bots.named(name))

    def check_known(self, words: Iterable[str]) -> None:
        """Finds a mistyped name or path before anything is built or stored for the others."""
        for word in words:
            if is_path(word):
                if not os.path.exists(word):
                    read_submission(Path(word))  # Which refuses it.
            elif word.lower().partition("@")[0] not in HOUSE_BOTS:
                self.find(word)

    def find(
        self, word: str, pinned: Iterable[BotVersion] = (), *, draft: bool = False
    ) -> BotVersion:
        """A name alone means its version among `pinned` if it has one there, or else its latest."""
        if is_path(word):
            return self._draft(Path(word)) if draft else self.submit(Path(word))
        name, at, number = word.lower().partition("@")
        if not at and (entered := [bot for bot in pinned if bot.name == name]):
            return entered[-1]
        if name in HOUSE_BOTS:
            current = self.house_bot(name)
            if not at:
                return current
        versions = self._bots.named(one_line(name, 60))
        if not versions:
            raise self._unknown(word, name)
        if not at:
            return versions[-1]
        for bot in versions:
            if re.fullmatch(f"0*{bot.version}", number):
                return bot
        raise InputError(f"There is no {quoted(word)}: the latest is {versions[-1].label}.")

    def _unknown(self, word: str, name: str) -> InputError:
        if os.path.exists(word):
            hint = f" To use the path, write {quoted('./' + word)}."
        else:
            hint = did_you_mean(name, {*HOUSE_BOTS, *(bot.name for bot in self._bots.all())})
        return InputError(f"There is no bot {quoted(name)}.{hint or ' arena bots lists them.'}")


def _check_launch(args: Sequence[str], env: Mapping[str, str]) -> None:
    for name in env:
        if not re.fullmatch(r"(?!ARENA_)[A-Za-z_][A-Za-z0-9_]*", name):
            raise InputError(
                f"{quoted(name)} cannot be a bot's variable: write NAME=VALUE, with a name of "
                "letters, digits and '_' that does not start with ARENA_."
            )
    text = " ".join([*args, *env, *env.values()])
    if len(text) > MAX_LAUNCH or printable(text) != text:
        raise InputError(
            f"A bot's arguments and variables must be printable, and at most {MAX_LAUNCH} "
            "characters together: put anything else in a file in its folder."
        )


def version_of(submission: Submission) -> BotVersion:
    return BotVersion(
        name=submission.name,
        version=0,
        bundle=submission.bundle.digest,
        recipe=submission.recipe,
        author=submission.author,
        submitted_at=now(),
    )
