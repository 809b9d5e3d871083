"""The database of the race, and its two questions with their right answers."""

import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from harness import psql

CUSTOMERS = 600_000
ORDERS = 600_000
CITIES = ("Ghent", "Lyon", "Porto", "Graz")

Row = list[str | float]

COUNT = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"
CITY = "CASE i % 4 " + " ".join(f"WHEN {n} THEN '{city}'" for n, city in enumerate(CITIES)) + " END"
TABLES = f"""
CREATE TABLE customers (id INTEGER PRIMARY KEY, code TEXT, email TEXT, phone TEXT, city TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, reference TEXT, customer_id INTEGER, status TEXT,
                     total NUMERIC(12, 2));
INSERT INTO customers {COUNT.format(CUSTOMERS)}
  SELECT i, 'K' || i || 'X', 'buyer' || i || '@example.com', '+32 470 ' || (100000 + i), {CITY} FROM n;
INSERT INTO orders {COUNT.format(ORDERS)}
  SELECT i, 'Z' || i || 'X', 1 + i * 31 % {CUSTOMERS}, 'shipped', i % 9973 / 4.0 FROM n;
CREATE INDEX orders_by_customer ON orders (customer_id);
ANALYZE;
"""


def email(customer: int, masked: bool) -> str:
    return "b***@example.com" if masked else f"buyer{customer}@example.com"


def customer_rows(number: int, masked: bool) -> list[Row]:
    return [[number, f"K{number}X", email(number, masked), CITIES[number % 4]]]


def order_rows(first: int, masked: bool) -> list[Row]:
    buyers = {number: 1 + number * 31 % CUSTOMERS for number in range(first, first + 200)}
    return [
        [number, f"Z{number}X", "shipped", number % 9973 / 4, email(buyer, masked), CITIES[buyer % 4]]
        for number, buyer in buyers.items()
    ]


@dataclass(frozen=True)
class Question:
    """In `sql` and `marks`, {0} stands for the call's number and {199} for 199 more."""

    name: str
    sql: str
    marks: tuple[str, ...]  # texts of the first and the last row
    answer: Callable[[int, bool], list[Row]]

    def text(self, number: int) -> str:
        return self.sql.replace("{0}", str(number)).replace("{199}", str(number + 199))


ONE_ROW = Question(
    "one row", "SELECT id, code, email, city FROM customers WHERE id = {0}", ("K{0}X",), customer_rows
)
# No plan can be kept for it.
NEW_SHAPE = replace(ONE_ROW, name="one row, new shape", sql=ONE_ROW.sql.replace("city", "city AS c{0}"))
JOIN = Question(
    "200-row join",
    "SELECT o.id, o.reference, o.status, o.total, c.email, c.city FROM orders o "
    "JOIN customers c ON c.id = o.customer_id WHERE o.id BETWEEN {0} AND {199} ORDER BY o.id",
    ("Z{0}X", "Z{199}X"),
    order_rows,
)


def fill_sqlite(file: Path) -> str:
    with closing(sqlite3.connect(file)) as database:
        database.executescript(f"BEGIN; {TABLES} COMMIT")
    return f"sqlite:///{file}"


def fill_postgres(url: str) -> str:
    subprocess.run(psql(url), input=TABLES + "VACUUM; CHECKPOINT;", text=True, check=True)
    return url
