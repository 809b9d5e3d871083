"""ERP tools through stdio: the demo's largest pages, the generic dialect, and a real Tryton"""

import http.client
import statistics
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import PROGRAM, ROOT, Bridge, Json, free_port, milliseconds, report, seconds_of, server

Request = tuple[str, bytes, dict[str, str]]

# Room for all 200, so that the size cap does not shorten the work.
WHOLE_PAGE = {"MAX_RESULT_BYTES": "1000000"}
LOGIN = {"BACKEND_USERNAME": "bridge", "BACKEND_PASSWORD": "Test-only-4710", **WHOLE_PAGE}
CALLS: list[tuple[str, dict[str, Json]]] = [
    ("list_invoices", {"limit": 1}),
    ("list_invoices", {"limit": 200}),
    ("list_invoices", {"overdue": True}),
    ("get_partner", {"partner_id": 3}),
    ("search_products", {}),
]


def post(port: int, request: Request) -> tuple[int, bytes]:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", *request)
    response = connection.getresponse()
    return response.status, response.read()


@contextmanager
def recording_proxy(port: int, seen: list[Request]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            seen.append((self.path, body, dict(self.headers)))
            status, reply = post(port, seen[-1])
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(reply)))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(reply)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


def time_calls(name: str, settings: dict[str, str], runs: int) -> None:
    with Bridge(settings) as bridge:
        for tool, arguments in CALLS:
            words = " ".join(f"{key}={value}" for key, value in arguments.items())
            report(f"{name}: {tool} {words}", milliseconds(bridge.median(tool, arguments, runs)))


def compare_with_direct_requests(port: int) -> None:
    """Replays the very requests that the bridge makes for a page, turn about with the bridge."""
    page = {"limit": 200}
    seen: list[Request] = []
    with recording_proxy(port, seen) as url, Bridge({"BACKEND_URL": url, **LOGIN}) as bridge:
        bridge.call("search_products", {})
        seen.clear()
        assert bridge.call("list_invoices", page)["count"] == 200

    def directly() -> None:
        for request in seen:
            status, reply = post(port, request)
            assert status == 200 and b'"result"' in reply[:20]

    with Bridge({"BACKEND_URL": f"http://127.0.0.1:{port}", **LOGIN}) as bridge:
        bridge.call("list_invoices", page)
        pairs = [(bridge.time_call("list_invoices", page), seconds_of(directly)) for _ in range(41)]
    direct = statistics.median(theirs for _, theirs in pairs)
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    report(f"Tryton: the 200-invoice page's {len(seen)} requests, made directly", milliseconds(direct))
    report("Tryton: that page through the bridge, against those", f"{ratio:.3f} x", "at most 1.1")


def run() -> None:
    time_calls("demo", {"DEMO": "true", **WHOLE_PAGE}, 300)
    port = free_port()
    with server([str(PROGRAM), "demo-erp", "--port", str(port)], port):
        time_calls("generic", {"BACKEND_URL": f"http://127.0.0.1:{port}", **WHOLE_PAGE}, 300)

    start, bulk = ROOT / "tests/services/tryton/start.sh", ROOT / "tests/bench/tryton_bulk.py"
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        with server([str(start), folder, str(port), str(bulk)], port):
            time_calls("Tryton", {"BACKEND_URL": f"http://127.0.0.1:{port}", **LOGIN}, 11)
            compare_with_direct_requests(port)
