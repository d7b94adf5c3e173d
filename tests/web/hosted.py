"""A real `arena serve`, and the people who use it."""

import json
import signal
import subprocess
import sys

import httpx2

from arena.accounts.people import enrol
from arena.accounts.tokens import issue
from arena.model.contest import Role
from arena.store import Store


class Server:
    """Its log is in `log`. `command` runs the command line on the same home."""

    def __init__(self, command):
        self.command, self.store = command, Store(command.home)
        self._log, self._clients, self.process = command.folder / "serve.log", [], None
        self.url = self.gateway = self.key = None

    def start(self, *words):
        """After a stop, it takes the same ports again."""
        port, gateway = ((each or "0").rpartition(":")[2] for each in (self.url, self.gateway))
        usual = ["--port", port, "--gateway-port", gateway, "--time", "0.5+0.05", "--json"]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "arena", "serve", *usual, *map(str, words)],
                cwd=self.command.folder,
                env=self.command.env,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        line = self.process.stdout.readline()
        assert line, self.log
        said = json.loads(line)
        self.url, self.gateway = said["url"], said["gateway"]
        self.key = said["login"].partition("#")[2] if said["login"] else self.key
        return self

    @property
    def log(self):
        return self._log.read_text()

    def client(self, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        client = httpx2.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)
        client.key = key
        self._clients.append(client)
        return client

    def organiser(self):
        return self.client(self.key)

    def person(self, name, role=Role.AUTHOR):
        account = enrol(self.store, name, role)
        client = self.client(issue(self.store, account))
        client.account = account
        return client

    def stop(self, how=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            self.process.communicate(timeout=30)

    def close(self):
        self.stop()
        for client in self._clients:
            client.close()
        self.store.database.close()
