"""What the benchmarks share: a client for the built program on stdio, timing, and the report."""

import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "erp-bridge"
SHARED = ROOT.parent / "shared"
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "benchmark", "version": "1"},
}

Json = Any


def request_line(method: str, params: Mapping[str, Json]) -> bytes:
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**params, "_meta": META}}
    return json.dumps(message).encode() + b"\n"


def call_line(tool: str, arguments: Mapping[str, Json]) -> bytes:
    return request_line("tools/call", {"name": tool, "arguments": arguments})


def result_of(response: bytes) -> Json:
    """A failed call must never be timed as a fast one."""
    result = json.loads(response).get("result", {"isError": True})
    if result.get("isError"):
        raise RuntimeError(response.decode())
    return result.get("structuredContent", result)


class StdioServer:
    """An MCP server with a home of its own, and nothing else in its environment but `settings`."""

    def __init__(self, command: list[str], settings: Mapping[str, str], quiet: bool = False) -> None:
        self.home = tempfile.TemporaryDirectory()
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            cwd=self.home.name,
            env={"HOME": self.home.name, **settings},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            bufsize=1 << 20,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()
        self.home.cleanup()

    def exchange(self, line: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(line)
        self.process.stdin.flush()
        return self.process.stdout.readline()

    def call(self, tool: str, arguments: Mapping[str, Json]) -> Json:
        return result_of(self.exchange(call_line(tool, arguments)))

    def time_call(self, tool: str, arguments: Mapping[str, Json]) -> float:
        """Seconds from writing the request to having read its answer."""
        line = call_line(tool, arguments)
        start = time.perf_counter()
        response = self.exchange(line)
        elapsed = time.perf_counter() - start
        result_of(response)
        return elapsed

    def median(self, tool: str, arguments: Mapping[str, Json], runs: int = 300) -> float:
        self.call(tool, arguments)
        return statistics.median(self.time_call(tool, arguments) for _ in range(runs))

    def peak_megabytes(self) -> float:
        return peak_megabytes(self.process.pid)


class Bridge(StdioServer):
    """The built program, with every protection on."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        super().__init__([str(PROGRAM)], settings)


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def server(command: list[str], port: int) -> Iterator[subprocess.Popen[bytes]]:
    """Runs `command` for the length of the block, from when it listens on the loopback port."""
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as child:
        try:
            while not listens(port):
                if child.poll() is not None:
                    raise RuntimeError(os.pread(log.fileno(), 1 << 16, 0).decode())
                time.sleep(0.05)
            yield child
        finally:
            child.terminate()


@contextmanager
def postgres() -> Iterator[str]:
    """A throw-away server, by its URL."""
    port = free_port()
    url = f"postgresql://postgres:postgres-test-pw-1@127.0.0.1:{port}/postgres?sslmode=disable"
    with tempfile.TemporaryDirectory() as cluster:
        with server([str(ROOT / "tests/services/postgres/start.sh"), cluster, str(port)], port):
            while subprocess.run(["pg_isready", "--quiet", "--dbname", url], check=False).returncode:
                time.sleep(0.05)
            yield url


def psql(url: str) -> list[str]:
    return ["psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", url]


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def report(what: str, figure: str, target: str = "") -> None:
    print(f"  {what:<62}{figure:>14}  {target}".rstrip(), flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{3 if seconds < 0.001 else 2 if seconds < 0.1 else 0}f} ms"
