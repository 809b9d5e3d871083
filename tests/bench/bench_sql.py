"""SQL on SQLite and PostgreSQL: what the guard and the masks cost, limits, and large schemas"""

import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from harness import Bridge, call_line, milliseconds, postgres, psql, report, seconds_of
from shop import COUNT

SHOP = f"""
CREATE TABLE customers (id INTEGER PRIMARY KEY, email TEXT, city TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, total INTEGER, phone TEXT);
INSERT INTO customers {COUNT.format(10_000)} SELECT i, 'c' || i || '@example.com', 'Ghent' FROM n;
INSERT INTO orders {COUNT.format(1_000_000)} SELECT i, 1 + i % 10000, i % 97, '+32' || i FROM n;
ANALYZE;
"""
WIDE = "".join(f"CREATE TABLE t{n} (id INTEGER, email TEXT, total INTEGER);" for n in range(2000))
POINT = "SELECT id, email, city FROM customers WHERE id = {}"
JOIN = (
    "SELECT o.id, o.total, c.email, c.city FROM orders o JOIN customers c ON c.id = o.customer_id "
    "WHERE o.id BETWEEN {0} AND {0} + 199"
)
AGGREGATE = "SELECT count(*), sum(total) FROM orders WHERE total <> {}"
RUNAWAYS = {
    "an endless count": COUNT.format("i + 1") + " SELECT count(*) FROM n",
    "a plan that doubles 40 times": "WITH a0 AS (SELECT 1 AS x)"
    + "".join(f", a{n + 1} AS (SELECT 1 AS x FROM a{n} p, a{n} q)" for n in range(40))
    + " SELECT * FROM a40",
    "doubling strings": "WITH RECURSIVE n(s) AS (SELECT 'x' UNION ALL SELECT CASE WHEN length(s) > "
    "8000000 THEN upper(s) ELSE s || s END FROM n) SELECT count(*) FROM n",
}
TOOL = "run_readonly_query"

# Seconds that the engine alone takes for a query.
Engine = Callable[[str], float]


def compare(name: str, bridge: Bridge, engine: Engine, query: str, runs: int) -> None:
    pairs = [
        (bridge.time_call(TOOL, {"sql": query.format(n)}), engine(query.format(n)))
        for n in range(1, runs + 1)
    ]
    ours, alone = (statistics.median(times) for times in zip(*pairs))
    report(name, milliseconds(ours), f"the engine alone: {milliseconds(alone)}")


def time_engine(name: str, url: str, engine: Engine) -> None:
    with Bridge({"DATABASE_URL": url}) as bridge:
        bridge.call(TOOL, {"sql": POINT.format(1)})
        report(f"{name}: launch to one row", milliseconds(time.perf_counter() - bridge.started))
        refused = call_line(TOOL, {"sql": ";"})
        empty = statistics.median(seconds_of(lambda: bridge.exchange(refused)) for _ in range(2000))
        report(f"{name}: stdio and audit alone, on a refused call", milliseconds(empty))
        compare(f"{name}: one row with a mask", bridge, engine, POINT, 2000)
        compare(f"{name}: 200-row join with a mask", bridge, engine, JOIN, 500)
        compare(f"{name}: million-row aggregate", bridge, engine, AGGREGATE, 15)
        before = bridge.peak_megabytes()
        bridge.call(TOOL, {"sql": "SELECT * FROM orders, customers c WHERE c.id <= 10"})
        after = bridge.peak_megabytes()
        report(f"{name}: peak memory, SELECT of ten million rows", f"{after:.1f} MB", f"before: {before:.1f}")
    with Bridge({"DATABASE_URL": url, "QUERY_TIMEOUT": "0.5"}) as bridge:
        for what, sql in RUNAWAYS.items():
            late = max(0.0, seconds_of(lambda: bridge.exchange(call_line(TOOL, {"sql": sql}))) - 0.5)
            report(f"{name}: past the timeout, {what}", milliseconds(late), "under 250 ms")


def time_wide(name: str, url: str) -> None:
    with Bridge({"DATABASE_URL": url}) as bridge:
        bridge.call("list_tables", {})
        bridge.call(TOOL, {"sql": "SELECT * FROM t1999"})
        ready = milliseconds(time.perf_counter() - bridge.started)
        report(f"{name}: 2,000 tables, launch to a list and a query", ready, "under 1 s")


def on_sqlite(folder: Path) -> None:
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.executescript(f"BEGIN; {SHOP} COMMIT")
        time_engine(
            "SQLite",
            str(folder / "shop.db"),
            lambda sql: seconds_of(lambda: database.execute(sql).fetchall()),
        )
        database.executescript(f"BEGIN; {WIDE} COMMIT")
    time_wide("SQLite", str(folder / "shop.db"))


def on_postgres(url: str) -> None:
    subprocess.run(psql(url), input=SHOP + "VACUUM;", text=True, check=True)
    with subprocess.Popen(psql(url), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as client:

        def engine(sql: str) -> float:
            assert client.stdin and client.stdout
            print(f"\\timing on\n\\o /dev/null\n{sql};", file=client.stdin, flush=True)
            return float(client.stdout.readline().split()[1]) / 1000

        time_engine("PostgreSQL", url, engine)
    subprocess.run(psql(url), input=WIDE, text=True, check=True)
    time_wide("PostgreSQL", url)


def run() -> None:
    with tempfile.TemporaryDirectory() as files:
        on_sqlite(Path(files))
    with postgres() as url:
        on_postgres(url)
