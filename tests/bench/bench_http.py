"""The team server on the demo, with a token and the audit log on, under wrk on the same cores"""

import socket
import statistics
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from harness import milliseconds, report, seconds_of
from over_http import HttpBridge, Load, http_bridge

ONE_ROW = ("get_partner", {"partner_id": 3})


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
