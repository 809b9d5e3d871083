"""Every tool, in milliseconds, through stdio, HTTP and `call`; `first` is its first call on stdio"""

import itertools
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

from company import Company, Size, company
from harness import PROGRAM, Bridge, Json, call_line, request_line, result_of
from over_http import TOKEN, HttpServer, http_server, post

SMALL = Size(invoices=1000, tables=5, database_rows=1000, sheet_rows=100, documents=20, tasks=20)
# Ten times what a firm of a few dozen people has.
LARGE = Size(
    invoices=100_000, tables=500, database_rows=1_000_000, sheet_rows=100_000, documents=5000, tasks=50_000
)
WAYS = ("first", "stdio", "HTTP", "call")
SECONDS_EACH = 0.3

Arguments = dict[str, Json]


@dataclass(frozen=True)
class Case:
    tool: str
    arguments: Arguments | Iterator[Arguments]
    figure: Callable[[Json], Json]  # of the answer
    expected: Json
    variant: str = ""

    def next_arguments(self) -> Arguments:
        return self.arguments if isinstance(self.arguments, dict) else next(self.arguments)


def erp_cases(books: Callable[[str], Json]) -> list[Case]:
    price = books("SELECT price FROM erp_products WHERE id = 1")
    invoice = {"partner_id": 3, "lines": [{"product_id": 1, "quantity": 10}]}
    return [
        Case("list_invoices", {}, lambda r: r["total"], books("SELECT count(*) FROM erp_invoices")),
        Case("get_partner", {"partner_id": 3}, lambda r: (r["city"], "***" in r["email"]), ("Brussels", True)),
        Case("search_products", {}, lambda r: r["total"], books("SELECT sum(active) FROM erp_products")),
        Case("create_invoice", invoice, lambda r: r["preview"]["amount_untaxed"], round(price * 10, 2), "preview"),
        Case("update_partner", {"partner_id": 3, "city": "Leuven"}, lambda r: r["preview"]["changes"],
             [{"field": "city", "from": "Brussels", "to": "Leuven"}], "preview"),
    ]


def report_cases(books: Callable[[str], Json]) -> list[Case]:
    today = "'now', 'localtime'"
    revenue = "SELECT round(sum(company_amount_untaxed), 2) FROM erp_orders WHERE "
    year = f"date BETWEEN date({today}, '-364 days') AND date({today})"
    name = books("SELECT name FROM erp_partners WHERE id = 3")
    late = f"SELECT count(*) FROM erp_orders WHERE delivery <> 'delivered' AND promised_date < date({today})"
    quiet = (
        "SELECT count(*) FROM (SELECT 1 FROM erp_orders WHERE state = 'confirmed' "
        f"GROUP BY partner_id HAVING max(date) <= date({today}, '-1 day'))"
    )
    return [
        Case("get_sales_summary", {"period": "last_365_days", "group_by": "category", "compare": True},
             lambda r: round(sum(row["revenue"] for row in r["rows"]), 2), books(revenue + year)),
        Case("find_customer", {"query": name[:-1]}, lambda r: r["customers"][0]["lifetime_revenue"],
             books(revenue + "partner_id = 3")),
        Case("late_orders", {}, lambda r: r["total"], books(late)),
        Case("inactive_customers", {"days": 1}, lambda r: r["total"], books(quiet)),
        Case("receivables_aging", {}, lambda r: r["total"],
             books("SELECT round(sum(company_amount), 2) FROM erp_receivables")),
    ]


def sql_cases(firm: Company) -> list[Case]:
    def total(variant: str, table: str, amount: str, group: str, expected: float) -> Case:
        sql = f"SELECT {group}, sum({amount}) FROM {table} GROUP BY 1"
        return Case("run_readonly_query", {"sql": sql}, lambda r: round(sum(row[1] for row in r["rows"]), 2),
                    round(expected, 2), variant)

    lines = firm.value("data/mirror/*.sqlite", "SELECT sum(company_amount) FROM erp_invoice_lines")
    page = {"sql": "SELECT * FROM orders WHERE id > 500 ORDER BY id"}
    return [
        Case("list_tables", {}, lambda r: r["total"] - firm.size.tables, 7 + 1),  # the mirror's, and a sheet
        Case("describe_table", {"table": "orders"}, lambda r: r["sample_rows"][0]["email"], "b***@example.com"),
        Case("run_readonly_query", page, lambda r: r["rows"][-1][:2], [700, "b***@example.com"], "a page"),
        total("database sum", "orders", "total", "city", firm.value("shop.db", "SELECT sum(total) FROM orders")),
        total("ERP sum", "erp_invoice_lines", "company_amount", "product_id", lines),
        total("sheet sum", "sheet_orders", "quantity", "product", sum(int(str(row[5])) for row in firm.sheet)),
    ]


def other_cases(firm: Company) -> list[Case]:
    done = firm.value("data/tasks.db", "SELECT count(*) FROM tasks WHERE status = 'done'")
    changes = ({"task_id": 1, "status": status} for status in itertools.cycle(["blocked", "in_progress"]))
    return [
        Case("sheets_read_range", {"range": "Orders"}, lambda r: (r["total"], r["rows"][99][6]),
             (len(firm.sheet), firm.sheet[99][6])),
        Case("search_knowledge_base", {"query": "how many weeks of maternity leave"},
             lambda r: "leave-policy.md" in [hit["source"] for hit in r["results"]], True),
        Case("list_tasks", {"status": "done"}, lambda r: r["total"], done),
        Case("create_task", {"title": "Call the bank"}, lambda r: (r["title"], r["status"]), ("Call the bank", "open")),
        Case("update_task_status", changes, lambda r: r["status"] in ("blocked", "in_progress"), True),
    ]


def command(settings: dict[str, str], tool: str, arguments: Arguments) -> bytes:
    words = [f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in arguments.items()]
    return subprocess.check_output([PROGRAM, "call", tool, *words, "--json"], cwd="/", env=settings)


def team_server(firm: Company) -> AbstractContextManager[HttpServer]:
    """A token needs a role to reach the write tools."""
    config = firm.folder / "erp-bridge.yaml"
    role = {"tools": ["all", "create_invoice", "update_partner"], "tables": ["all"]}
    config.write_text(json.dumps({"roles": {"default": role}}))
    program = [str(PROGRAM), "--transport", "http", "--config", str(config)]
    return http_server(program, {**firm.settings, "MCP_API_TOKENS": f"ann:{TOKEN}", "RATE_LIMIT": "1000000"})


def times(case: Case, send: Callable[[str, Arguments], bytes], read: Callable[[bytes], Json]) -> list[float]:
    """The first call, and at least three more."""
    taken: list[float] = []
    while len(taken) < 4 or (sum(taken[1:]) < SECONDS_EACH and len(taken) < 100):
        arguments = case.next_arguments()
        start = time.perf_counter()
        answer = send(case.tool, arguments)
        taken.append(time.perf_counter() - start)
        if (figure := case.figure(read(answer))) != case.expected:
            raise RuntimeError(f"{case.tool} {arguments} gave {figure!r}, not {case.expected!r}")
    return taken


def measure(size: Size) -> dict[str, list[float]]:
    """Seconds for each case, by each of WAYS."""
    with company(size) as firm, Bridge(firm.settings) as stdio, team_server(firm) as http:
        books = partial(firm.value, "data/mirror/*.sqlite")
        cases = erp_cases(books) + report_cases(books) + sql_cases(firm) + other_cases(firm)
        listed = result_of(stdio.exchange(request_line("tools/list", {})))["tools"]
        if missing := {tool["name"] for tool in listed} - {case.tool for case in cases}:
            raise RuntimeError(f"Add a case for {', '.join(sorted(missing))}.")
        rows = {}
        for case in cases:
            on_stdio = times(case, lambda tool, given: stdio.exchange(call_line(tool, given)), result_of)
            with http.connect() as connection:
                on_http = times(case, lambda tool, given: post(connection, tool, call_line(tool, given)), result_of)
            on_call = times(case, partial(command, firm.settings), json.loads)
            medians = [statistics.median(each[1:]) for each in (on_stdio, on_http, on_call)]
            rows[", ".join(filter(None, (case.tool, case.variant)))] = [on_stdio[0], *medians]
        return rows


def run() -> None:
    print(f"  small: {SMALL}\n  large: {LARGE}", flush=True)
    small, large = measure(SMALL), measure(LARGE)
    print(f"  {'':<34}{'small':>8}{'large':>32}\n  {'':<34}" + "".join(f"{way:>8}" for way in WAYS) * 2)
    for name in small:
        figures = (f"{each * 1000:8.{2 if each < 0.01 else 0}f}" for each in small[name] + large[name])
        print(f"  {name:<34}{''.join(figures)}")
