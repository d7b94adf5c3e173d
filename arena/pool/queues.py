"""One run's side of Redis: its RQ queues, and the list on which workers report."""

import contextlib
from collections.abc import Iterable
from typing import Any, TypeVar, cast

import msgspec
from redis import Redis
from rq import Queue
from rq.job import Job
from rq.queue import EnqueueData
from rq.serializers import JSONSerializer

from arena.pool import bundles
from arena.pool.messages import LEFTOVER_SECONDS, WIRE_VERSION, Batch, Report, RunPresence, run_key
from arena.pool.presence import Heartbeat
from arena.pool.timeouts import longest_seconds

MOST_REPORTS = 2000
BATCH_JOB = "arena.pool.batches.play_batch"
_REPORT = msgspec.json.Decoder(Report)
_Message = TypeVar("_Message")


# A director's $RQ_KEY_PREFIX must not put its jobs where no worker looks.
class _Job(Job):
    redis_job_namespace_prefix = "rq:job:"


class _Queue(Queue):
    redis_queue_namespace_prefix, redis_queues_keys = "rq:queue:", "rq:queues"


def _prepared(
    function: str, job_id: str, payload: object, description: str, seconds: int
) -> EnqueueData:
    return Queue.prepare_data(
        function,
        args=(msgspec.to_builtins(payload),),
        job_id=job_id,
        description=description,
        timeout=seconds,
        ttl=LEFTOVER_SECONDS,  # One that expires while it waits is found lost and sent again.
        result_ttl=0,  # Records come back as reports.
        failure_ttl=60,  # So do causes; RQ would keep a failed job for a year.
    )


def _job_for(batch: Batch) -> EnqueueData:
    description = " v ".join(entrant.label for entrant in batch.entrants)
    return _prepared(BATCH_JOB, batch.id, batch, description, longest_seconds(batch))


class RunQueues:
    def __init__(
        self, redis: Redis, run: str, tournament: str, *, needs_sandbox: bool = False
    ) -> None:
        self.redis, self._run = redis, run
        self.presence = RunPresence(run, WIRE_VERSION, tournament, queues={f"arena-{run}": ()})
        self.presence.needs_sandbox = needs_sandbox  # Before any worker learns of its queue.
        self._heartbeat = Heartbeat(redis, self.presence)
        self._reports = run_key(run, "reports")

    def _queue(self, name: str) -> Queue:
        return _Queue(name, self.redis, job_class=_Job, serializer=JSONSerializer)

    def name_for(self, declined: tuple[str, ...]) -> str:
        """Games with a bundle that some worker declined wait where that worker does not look."""
        name = "-".join(["arena", self._run, *(digest[:16] for digest in declined)])
        if name not in self.presence.queues:
            self.presence.queues = self.presence.queues | {name: declined}
            self._heartbeat.beat()
        return name

    def enqueue(self, batches: Iterable[tuple[str, Batch]]) -> None:
        """Each in the queue that is named with it, and all or none."""
        by_queue: dict[str, list[EnqueueData]] = {}
        for name, batch in batches:
            by_queue.setdefault(name, []).append(_job_for(batch))
        with self.redis.pipeline() as pipeline:
            for name, jobs in by_queue.items():
                self._queue(name).enqueue_many(jobs, pipeline)
            pipeline.execute()

    def enqueue_job(
        self, name: str, function: str, job_id: str, payload: object, description: str, seconds: int
    ) -> None:
        self._queue(name).enqueue_many([_prepared(function, job_id, payload, description, seconds)])

    def withdraw(self, name: str, batch_id: str) -> None:
        self.redis.lrem(self._queue(name).key, 0, batch_id)
        self.redis.delete(_Job.key_for(batch_id))

    def waiting(self) -> set[str]:
        """The batches that no worker has taken yet."""
        with self.redis.pipeline(transaction=False) as pipeline:
            for name in self.presence.queues:
                key = self._queue(name).key
                pipeline.lrange(key, 0, -1)
                pipeline.expire(key, LEFTOVER_SECONDS)
            return {job.decode() for jobs in pipeline.execute()[::2] for job in jobs}

    def reports(self, seconds: float) -> list[Report]:
        return self.read(_REPORT, seconds)

    def read(self, decoder: "msgspec.json.Decoder[_Message]", seconds: float) -> list[_Message]:
        if not (first := cast(Any, self.redis.blpop([self._reports], cast(Any, seconds)))):
            return []
        with self.redis.pipeline() as pipeline:
            pipeline.lrange(self._reports, 0, MOST_REPORTS - 2)
            pipeline.ltrim(self._reports, MOST_REPORTS - 1, -1)
            rest = pipeline.execute()[0]
        decoded = []
        for data in (first[1], *rest):
            with contextlib.suppress(msgspec.DecodeError):  # Its game is simply played again.
                decoded.append(decoder.decode(data))
        return decoded

    def offer(self, digest: str, data: bytes) -> None:
        if not self.redis.exists(run_key(self._run, "bundle", digest)):
            bundles.upload(self.redis, self._run, digest, data)

    def close(self) -> None:
        self._heartbeat.stop()
