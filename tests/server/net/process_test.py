"""`bitstep serve` as a process: its flags, signals, being killed and running out of files."""

import json
import os
import random
import resource
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

BITSTEP = os.environ["BITSTEP"]
PATIENCE_S = 60
SCENE = {"tick_rate": 1000, "actors": [{"vars": {"velocity": [0.25, 0, 0]}}]}


class Client:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
        self.lines = self.socket.makefile("rb")

    def close(self) -> None:
        self.lines.close()
        self.socket.close()

    def send(self, method: str, **params: Any) -> None:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.socket.sendall(json.dumps(request).encode() + b"\n")

    def read(self) -> Any:
        return json.loads(self.lines.readline())

    def call(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        return self.read()

    def last_reports(self) -> list[Any]:
        """The whole reports that came before the server went."""
        return [json.loads(line)["params"] for line in self.lines if line.endswith(b"\n")]


class Serve(unittest.TestCase):
    def setUp(self) -> None:
        self.data = self.enterContext(tempfile.TemporaryDirectory())

    def start(self, *flags: str, token: str | None = None) -> "subprocess.Popen[str]":
        env = {**os.environ, "BITSTEP_TOKEN": token}
        server = subprocess.Popen(
            [BITSTEP, "serve", "--listen", "127.0.0.1:0", "--data", self.data, *flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env={name: value for name, value in env.items() if value is not None},
        )
        self.enterContext(server)
        self.addCleanup(server.kill)
        return server

    def serve(self, *flags: str, token: str | None = None) -> "subprocess.Popen[str]":
        server = self.start(*flags, token=token)
        assert server.stdout
        self.ready = json.loads(server.stdout.readline())
        return server

    def connect(self) -> Client:
        client = Client(self.ready["port"])
        self.addCleanup(client.close)
        return client

    def get(self, path: str) -> tuple[int, str]:
        with closing(HTTPConnection("127.0.0.1", self.ready["http_port"], PATIENCE_S)) as link:
            link.request("GET", path)
            response = link.getresponse()
            return response.status, response.read().decode()

    def test_every_reported_tick_outlives_a_kill(self) -> None:
        seed = int(os.environ.get("SEED", "1"))
        chance = random.Random(seed)
        reported: list[Any] = []
        for life in range(8):
            server = self.serve()
            client = self.connect()
            if life == 0:
                client.call("world_create", world="w", scene=SCENE)
            self.assertIn("result", client.call("subscribe", world="w", from_tick=1))
            again = [client.read()["params"] for _ in reported]
            self.assertEqual(again, reported, f"seed {seed}, life {life}")
            reported.append(client.read()["params"])
            time.sleep(chance.uniform(0, 0.2))
            server.kill()
            server.wait()
            reported += client.last_reports()
        self.assertEqual([report["tick"] for report in reported], [*range(1, len(reported) + 1)])

        self.serve()
        path = self.connect().call("world_close", world="w")["result"]["path"]
        subprocess.run([BITSTEP, "verify", path], cwd=self.data, check=True, capture_output=True)

    def test_a_signal_stops_it_cleanly_and_the_token_is_never_logged(self) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            server = self.serve("--http", "localhost:0", token="hunter2")
            self.assertEqual(set(self.ready), {"port", "http_port"})
            client = self.connect()
            self.assertIn("error", client.call("ping"))
            self.assertIn("result", client.call("hello", token="hunter2"))
            server.send_signal(stop)
            self.assertEqual(client.read()["params"]["reason"], "shutdown")
            output, log = server.communicate(timeout=PATIENCE_S)
            self.assertEqual((server.returncode, output), (0, ""))
            self.assertNotIn("hunter2", log)

    def test_it_accepts_again_after_running_out_of_files(self) -> None:
        server = self.serve()
        self.assertIn("result", self.connect().call("ping"))
        usual = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (3, usual[1]))
        waiting = self.connect()
        assert server.stderr
        self.assertTrue(any("cannot accept" in line for line in server.stderr))
        resource.prlimit(server.pid, resource.RLIMIT_NOFILE, usual)
        self.assertIn("result", waiting.call("ping"))

    def test_an_empty_token_is_refused(self) -> None:
        server = self.start(token="")
        output, log = server.communicate(timeout=PATIENCE_S)
        self.assertEqual((server.returncode, output), (2, ""))
        self.assertIn("BITSTEP_TOKEN is empty", log)

    def test_a_world_goes_on_and_the_server_is_ready_once_the_disk_has_room(self) -> None:
        server = self.serve("--http", "127.0.0.1:0")
        self.connect().call("world_create", world="w", scene=SCENE)
        usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        for limit, ready, status in [(2000, 503, "stopped"), (usual[0], 200, "running")]:
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (limit, usual[1]))
            deadline = time.monotonic() + PATIENCE_S
            while self.get("/readyz")[0] != ready:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.05)
            self.assertIn(
                f'bitstep_worlds_by_status{{status="{status}"}} 1', self.get("/metrics")[1]
            )
        path = self.connect().call("world_close", world="w")["result"]["path"]
        subprocess.run([BITSTEP, "verify", path], cwd=self.data, check=True, capture_output=True)

    def test_flags_set_the_limits(self) -> None:
        self.serve("--max-worlds", "1", "--max-message", "2048", "--threads", "1")
        client = self.connect()
        self.assertEqual(client.call("hello")["result"]["message_bytes_max"], 2048)
        self.assertIn("result", client.call("world_create", world="a", scene={}))
        refusal = client.call("world_create", world="b", scene={})["error"]
        self.assertEqual(refusal["data"]["reason"], "limit")

    def test_a_wrong_flag_is_named(self) -> None:
        for flag, value in [
            ("--http", "7351"),
            ("--seat-timeout", "nan"),
            ("--seat-timeout", "5s"),
            ("--max-connections", "0"),
            ("--log-level", "loud"),
        ]:
            server = self.start(flag, value)
            output, log = server.communicate(timeout=PATIENCE_S)
            self.assertEqual((server.returncode, output), (2, ""))
            self.assertIn(flag, log)

    def test_a_file_is_no_data_folder(self) -> None:
        self.data = __file__
        server = self.start()
        output, log = server.communicate(timeout=PATIENCE_S)
        self.assertEqual((server.returncode, output), (2, ""))
        self.assertIn("it is not a folder", log)


if __name__ == "__main__":
    unittest.main()
