"""A client and a load for an MCP server on HTTP."""

import http.client
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, Json, call_line, free_port, peak_megabytes, result_of, server

TOKEN = "benchmark-0123456789abcdef"
CALLERS = 16


def headers_for(tool: str) -> dict[str, str]:
    return {
        "Authorization": f"Bearer {TOKEN}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "tools/call",
        "Mcp-Name": tool,
    }


@dataclass
class Load:
    calls: int
    per_second: float
    cpu_per_call: float


@dataclass
class HttpServer:
    pid: int
    port: int

    def connect(self) -> closing[http.client.HTTPConnection]:
        return closing(http.client.HTTPConnection("127.0.0.1", self.port))

    def call(self, tool: str, arguments: Mapping[str, Json]) -> Json:
        """On a new connection."""
        with self.connect() as connection:
            return result_of(post(connection, tool, call_line(tool, arguments)))

    def load(
        self,
        tool: str,
        arguments: Mapping[str, Json],
        seconds: int = 3,
        numbers: range = range(1),
        expected: Sequence[str] = (),
    ) -> Load:
        """In the arguments, and in the texts that each answer must hold, {0} stands for the next
        of `numbers` and {199} for 199 more."""
        body = call_line(tool, arguments).decode().replace('"id": 1,', '"id": "#{0}",', 1)
        script = Path(__file__).with_name("load.lua")
        command = ["wrk", "-t1", f"-c{CALLERS}", f"-d{seconds}s", "--timeout=10s", f"-s{script}"]
        command += [f"-H{name}: {value}" for name, value in headers_for(tool).items()]
        command += [f"http://127.0.0.1:{self.port}/mcp", "--", body]
        command += [str(numbers.start), str(numbers.stop), *expected]
        cpu_before = self.cpu_seconds()
        output = subprocess.check_output(command, text=True)
        cpu = self.cpu_seconds() - cpu_before
        if "Non-2xx" in output or "Socket errors" in output:
            raise RuntimeError(output)
        calls = int(re.findall(r"(\d+) requests in", output)[0])
        if expected and calls > len(numbers):
            raise RuntimeError("the load ran out of new numbers")
        return Load(calls, float(output.split("Requests/sec:")[1].split()[0]), cpu / calls)

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        return peak_megabytes(self.pid)


def post(connection: http.client.HTTPConnection, tool: str, body: bytes) -> bytes:
    connection.request("POST", "/mcp", body, headers_for(tool))
    return connection.getresponse().read()


@contextmanager
def http_server(command: list[str], settings: Mapping[str, str]) -> Iterator[HttpServer]:
    """`command` must take --port, and bind the loopback address."""
    port = free_port()
    with tempfile.TemporaryDirectory() as home:
        variables = [f"{name}={value}" for name, value in {"HOME": home, **settings}.items()]
        isolated = ["env", "-i", "-C", home, *variables, *command, "--port", str(port)]
        with server(isolated, port) as child:
            yield HttpServer(child.pid, port)


@dataclass
class HttpBridge(HttpServer):
    folder: Path

    def recorded_calls(self) -> int:
        """A failed call must never be timed as a fast one. Those that wrk hung up on may fail."""
        calls = 0
        for file in self.folder.glob("audit.jsonl*"):
            with file.open("rb") as lines:
                for line in lines:
                    if b'"status":"ok"' not in line and b"cancelled" not in line:
                        raise RuntimeError(line.decode())
                    calls += 1
        return calls


@contextmanager
def http_bridge(settings: Mapping[str, str]) -> Iterator[HttpBridge]:
    """The rate limit is counted, but out of reach."""
    with tempfile.TemporaryDirectory() as folder:
        own = {"DATA_DIR": folder, "MCP_API_TOKENS": f"ann:{TOKEN}", "RATE_LIMIT": "1000000000"}
        with http_server([str(PROGRAM), "--transport", "http"], {**own, **settings}) as running:
            bridge = HttpBridge(running.pid, running.port, Path(folder))
            yield bridge
            bridge.recorded_calls()
