"""The RQ job that admits a submission: its build, its checks and its trial, reported as they go."""

import re
import time
import traceback
from dataclasses import replace
from typing import Literal

import msgspec
from msgspec import Struct
from redis import RedisError

from arena.model import ArenaError, BotError, BotVersion, MachineError, Settings
from arena.model.submissions import Check, Findings
from arena.model.text import one_line, printable
from arena.pool import bundles
from arena.pool.batches import STATION, Station, send_report
from arena.referee import try_out
from arena.referee.checks import SURVIVABLE, run_checks
from arena.submission import Program
from arena.submission.build import BUILD_SECONDS

OWN_BUILD_SECONDS = 300  # Libraries are built apart, once for everyone, and get BUILD_SECONDS.
HURRIED_SECONDS = 30
MAX_OUTPUT = 16_000
_MAX_CHECK_OUTPUT = 4_000
_BUILD_FOLDER = re.compile(r"/[^\s\"']{0,300}?/[0-9a-f]{24}/\w+/bot/")
_BUILD_HINT = (
    f"Mend what the output says. A build has no network, and {OWN_BUILD_SECONDS // 60} minutes."
)
_TRIAL, _TRIAL_HINT = "plays a trial game", "Answer every turn with a legal move, in time."


class Admission(Struct):
    run: str
    id: str
    bot: BotVersion
    settings: Settings  # For their limits on memory and start-up.
    hurried: bool  # A slow build is given up, to be sent again when it holds nobody up.


Stage = Literal["building", "checking", "accepted", "rejected", "slow", "declined", "failed"]


class Progress(Struct, tag=True):
    """Each holds all that is known, so any but the last may be lost."""

    job: str
    stage: Stage  # The last three say nothing about the bot.
    findings: Findings = Findings()
    error: str = ""
    clock_share: float = 1.0


class _TooSlow(Exception):
    """For a hurried build."""


def _shown(output: str, limit: int) -> str:
    """A compiler's first words matter, and a crashing bot's last."""
    if len(output) > limit:
        output = f"{output[: limit // 2]}\n[…]\n{output[-limit // 2 :]}"
    return _BUILD_FOLDER.sub("", printable(output))


class _Examination:
    def __init__(self, station: Station, job: Admission) -> None:
        self._station, self._job, self._findings = station, job, Findings()

    def report(self, stage: Stage, error: str = "", clock_share: float = 1.0) -> None:
        progress = Progress(self._job.id, stage, self._findings, error, clock_share)
        send_report(self._station.redis, self._job.run, progress)

    def _note(self, check: Check) -> None:
        found = self._findings
        check = replace(check, output=_shown(check.output, _MAX_CHECK_OUTPUT))
        if check.status == "warning":
            warning = f"{check.name.capitalize()}: {check.detail} {check.hint}".strip()
            found = replace(found, warnings=(*found.warnings, warning))
        self._findings = replace(found, checks=(*found.checks, check))

    def _build(self) -> Program:
        station, job, started = self._station, self._job, time.monotonic()
        limits = (HURRIED_SECONDS,) * 2 if job.hurried else (OWN_BUILD_SECONDS, BUILD_SECONDS)
        try:
            program = station.builder.limited(*limits).build(
                job.bot.bundle,
                job.bot.recipe,
                lambda: bundles.download(station.redis, job.run, job.bot.bundle),
            )
        except BotError as error:
            if job.hurried and time.monotonic() - started >= HURRIED_SECONDS:
                raise _TooSlow from None
            self._note(Check("builds", "failed", str(error), _BUILD_HINT))
            raise
        took = f"Built in {time.monotonic() - started:.1f} s."
        self._note(Check("builds", "passed", took if job.bot.recipe.build else "Nothing to build."))
        self._findings = replace(self._findings, build_log=_shown(program.build_output, MAX_OUTPUT))
        return program

    def _check(self, program: Program) -> None:
        checks = run_checks(self._job.bot, program, self._job.settings)
        for check in checks:
            is_fatal = check.status == "failed" and check.name not in SURVIVABLE
            softened = check.status == "failed" and not is_fatal
            self._note(replace(check, status="warning") if softened else check)
            self.report("checking")
            if is_fatal:  # The rest would mostly repeat it, at the cost of others' time.
                checks.close()
                raise BotError(f"It failed the check '{check.name}': {check.detail}", check.output)

    def _try(self, program: Program) -> float:
        settings = self._job.settings
        try:
            trial = try_out(self._job.bot, program, settings.memory_mb, settings.startup_seconds)
        except BotError as error:
            self._note(Check(_TRIAL, "failed", str(error), _TRIAL_HINT, error.output))
            raise
        self._note(Check(_TRIAL, "warning" if trial.warning else "passed", trial.warning))
        return trial.clock_share

    def conduct(self) -> None:
        try:
            self.report("building")
            program = self._build()
            self.report("checking")
            self._check(program)
            self.report("accepted", clock_share=self._try(program))
        except BotError as error:
            self._findings = replace(self._findings, output=_shown(error.output, MAX_OUTPUT))
            self.report("rejected", str(error))


def admit(payload: object) -> None:
    station, job = STATION.get(), msgspec.convert(payload, Admission)
    examination = _Examination(station, job)
    try:
        examination.conduct()
    except _TooSlow:
        examination.report("slow")
    except MachineError as error:
        station.presence.declined.setdefault(job.run, {})[job.bot.bundle] = str(error)
        station.say(f"Declined. Cannot admit {job.bot.name}: {error}")
        examination.report("declined", str(error))
    except RedisError:
        raise
    except ArenaError as error:
        examination.report("failed", str(error))
    except Exception as error:
        traceback.print_exc()
        examination.report("failed", one_line(f"The worker failed: {error!r}", 300))


def longest_seconds(job: Admission) -> int:
    """More than the job can take: its timeout."""
    playing = 20 * (job.settings.startup_seconds + 30)
    return int(bundles.FETCH_SECONDS + 10 * BUILD_SECONDS + playing)
