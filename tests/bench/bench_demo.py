"""The demo: start-up, and every tool's example through stdio and through `call`"""

import json
import statistics
import subprocess
import time

from harness import PROGRAM, Bridge, Json, milliseconds, report, request_line, result_of, seconds_of

DEMO = {"DEMO": "true"}


def launch() -> tuple[float, float]:
    with Bridge(DEMO) as bridge:
        bridge.call("list_invoices", {})
        return time.perf_counter() - bridge.started, bridge.peak_megabytes()


def time_command(tool: str, arguments: dict[str, Json], home: str) -> float:
    words = [f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in arguments.items()]

    def call() -> None:
        command = [str(PROGRAM), "call", tool, *words]
        subprocess.run(command, cwd="/", env={"HOME": home, **DEMO}, check=True, capture_output=True)

    return statistics.median(seconds_of(call) for _ in range(20))


def run() -> None:
    times, memory = zip(*(launch() for _ in range(50)))
    report("launch to the first 50 invoices", milliseconds(statistics.median(times)), "under 15 ms")
    report("peak memory by then, the highest of 50", f"{max(memory):.1f} MB", "under 20 MB")
    with Bridge(DEMO) as bridge:
        for tool in result_of(bridge.exchange(request_line("tools/list", {})))["tools"]:
            name, example = tool["name"], tool["_meta"]["erp-bridge/example"]
            report(f"{name}, stdio", milliseconds(bridge.median(name, example)))
            report(f"{name}, call", milliseconds(time_command(name, example, bridge.home.name)))
