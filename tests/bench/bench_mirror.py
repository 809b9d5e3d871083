"""The ERP mirror: 200,000 invoices and a million lines, with their orders, behind demo-erp"""

import os
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from bench_erp import Request, recording_proxy
from harness import PROGRAM, free_port, milliseconds, report, seconds_of, server

YEAR = "date BETWEEN date('now', '-1 year') AND date('now')"
QUERIES = {
    "a year by month": "SELECT substr(date, 1, 7), sum(company_amount_untaxed), count(*) "
    f"FROM erp_invoices WHERE {YEAR} GROUP BY 1",
    "lifetime revenue by customer": "SELECT partner_id, sum(company_amount_untaxed), max(date) "
    "FROM erp_invoices GROUP BY 1 ORDER BY 2 DESC LIMIT 50",
    "a year by product": "SELECT product_id, sum(company_amount), count(DISTINCT invoice_id) "
    f"FROM erp_invoice_lines WHERE {YEAR} GROUP BY 1",
    "all lines by product": "SELECT product_id, sum(company_amount) FROM erp_invoice_lines GROUP BY 1",
    "days late by customer": "SELECT partner_id, avg(julianday(paid_date) - julianday(due_date)) "
    "FROM erp_invoices WHERE kind = 'invoice' GROUP BY 1",
}


def sync(folder: str, settings: dict[str, str]) -> tuple[int, float, float]:
    """The rows read, the seconds taken, and the peak megabytes."""
    start = time.perf_counter()
    environment = {"DATA_DIR": folder, **settings}
    with subprocess.Popen([PROGRAM, "sync"], cwd="/", env=environment, stdout=subprocess.PIPE) as child:
        assert child.stdout
        said = re.search(rb"reading (\d+) rows", child.stdout.read())
        usage = os.wait4(child.pid, 0)[2]
    assert said, "the sync failed"
    return int(said[1]), time.perf_counter() - start, usage.ru_maxrss / 1024


def fetch(database: sqlite3.Connection, sql: str) -> None:
    assert database.execute(sql).fetchall()


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report("demo: launch to the end of the first sync", milliseconds(sync(folder, {"DEMO": "1"})[1]))

    port = free_port()
    seen: list[Request] = []
    with (
        server([str(PROGRAM), "demo-erp", "--port", str(port), "--invoices", "200000"], port),
        recording_proxy(port, seen) as url,
        tempfile.TemporaryDirectory() as folder,
    ):
        settings = {"BACKEND_URL": url, "BACKEND_KIND": "generic"}
        rows, seconds, megabytes = sync(folder, settings)
        report(f"first sync of {rows:,} rows", f"{rows / seconds:,.0f} rows/s", "at least 20,000")
        report("its peak memory", f"{megabytes:.0f} MB", "under 100")
        seen.clear()
        report("idle refresh, from launch", milliseconds(sync(folder, settings)[1]))
        report("its requests", str(len(seen)), "a handful")

        (file,) = Path(folder).glob("mirror/*.sqlite")
        report("the file", f"{file.stat().st_size / 2**20:.0f} MB")
        database = sqlite3.connect(file)
        for name, sql in QUERIES.items():
            times = [seconds_of(partial(fetch, database, sql)) for _ in range(5)]
            report(f"SQL on the file: {name}", milliseconds(statistics.median(times)))
        database.close()
