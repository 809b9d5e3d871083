"""The team server on the demo, with a token and the audit log on, under wrk on the same cores"""

import http.client
import os
import re
import socket
import statistics
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import (
    PROGRAM,
    Json,
    call_line,
    free_port,
    milliseconds,
    report,
    result_of,
    seconds_of,
    server,
)

TOKEN = "benchmark-0123456789abcdef"
ONE_ROW = ("get_partner", {"partner_id": 3})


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
class HttpBridge:
    pid: int
    port: int
    folder: Path

    def call(self, tool: str, arguments: Mapping[str, Json]) -> Json:
        """On a new connection."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("POST", "/mcp", call_line(tool, arguments), headers_for(tool))
        result = result_of(connection.getresponse().read())
        connection.close()
        return result

    def load(self, tool: str, arguments: Mapping[str, Json], seconds: int = 3) -> Load:
        """From 16 callers."""
        script = self.folder / "load.lua"
        body = call_line(tool, arguments).decode()
        script.write_text(f'wrk.method = "POST"\nwrk.body = [==[{body}]==]\n')
        command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "-s", str(script)]
        command += [f"-H{name}: {value}" for name, value in headers_for(tool).items()]
        cpu_before = self.cpu_seconds()
        output = subprocess.check_output([*command, f"http://127.0.0.1:{self.port}/mcp"], text=True)
        cpu = self.cpu_seconds() - cpu_before
        if "Non-2xx" in output or "Socket errors" in output:
            raise RuntimeError(output)
        calls = int(re.findall(r"(\d+) requests in", output)[0])
        return Load(calls, float(output.split("Requests/sec:")[1].split()[0]), cpu / calls)

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def recorded_calls(self) -> int:
        """A failed call must never be timed as a fast one."""
        calls = 0
        for file in self.folder.glob("audit.jsonl*"):
            with file.open("rb") as lines:
                for line in lines:
                    if b'"status":"ok"' not in line:
                        raise RuntimeError(line.decode())
                    calls += 1
        return calls


@contextmanager
def http_bridge(settings: Mapping[str, str]) -> Iterator[HttpBridge]:
    """The rate limit is counted, but out of reach."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        own = {"DATA_DIR": folder, "MCP_API_TOKENS": f"ann:{TOKEN}", "RATE_LIMIT": "1000000000"}
        variables = [f"{name}={value}" for name, value in {**own, **settings}.items()]
        command = ["env", "-i", "-C", folder, *variables, str(PROGRAM), "--transport", "http"]
        with server([*command, "--port", str(port)], port) as child:
            bridge = HttpBridge(child.pid, port, Path(folder))
            yield bridge
            bridge.recorded_calls()


def report_load(what: str, loads: list[Load]) -> None:
    report(f"{what}, 16 callers", f"{statistics.median(x.per_second for x in loads):,.0f}/s")
    cpu = statistics.median(x.cpu_per_call for x in loads)
    report("  the server's processor time for each", milliseconds(cpu))


def a_million_calls(bridge: HttpBridge) -> None:
    loads = [bridge.load(*ONE_ROW)]
    early = bridge.peak_megabytes()
    while sum(load.calls for load in loads) < 1_000_000:
        loads.append(bridge.load(*ONE_ROW))
    answered = sum(load.calls for load in loads)
    if bridge.recorded_calls() < answered:
        raise RuntimeError("an answered call has no audit line")
    report_load("get_partner", loads)
    report(f"peak memory after {loads[0].calls:,} calls", f"{early:.1f} MB")
    report(f"peak memory after {answered:,} calls", f"{bridge.peak_megabytes():.1f} MB", "flat")


@contextmanager
def slow_connections(port: int, first_words: bytes) -> Iterator[None]:
    """250 of them. If they have begun a request, each adds a byte to it five times a second."""
    done = threading.Event()
    with ExitStack() as stack:
        slow = [stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in range(250)]

        def dribble(words: bytes) -> None:
            while words:
                for connection in slow:
                    connection.sendall(words)
                words = b"" if done.wait(0.2) else b"x"

        dribbler = threading.Thread(target=dribble, args=[first_words])
        dribbler.start()
        try:
            yield
        finally:
            done.set()
            dribbler.join()


def among_slow_connections(bridge: HttpBridge) -> None:
    def measure(what: str, target: str = "") -> None:
        times = [seconds_of(lambda: bridge.call(*ONE_ROW)) for _ in range(1000)]
        report(f"a new caller, {what}", milliseconds(statistics.median(times)))
        report("  the slowest of 1,000", milliseconds(max(times)), target)

    measure("alone")
    for what, first_words in {
        "idle": b"",
        "dribbling headers": b"POST /mcp HTTP/1.1\r\nX-Slow: ",
        "dribbling a body": b"POST /mcp HTTP/1.1\r\nContent-Length: 9999\r\n\r\n",
    }.items():
        with slow_connections(bridge.port, first_words):
            measure(f"among 250 {what}", "under 100 ms")
    report("peak memory by then", f"{bridge.peak_megabytes():.1f} MB")


def run() -> None:
    with http_bridge({"DEMO": "true"}) as bridge:
        a_million_calls(bridge)
        report_load("list_invoices, 50 rows", [bridge.load("list_invoices", {})])
        among_slow_connections(bridge)
