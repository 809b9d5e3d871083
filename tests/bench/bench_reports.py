"""Reports: on the demo, and on 200,000 invoices and a million lines behind demo-erp"""

import subprocess
import tempfile
from pathlib import Path

from harness import PROGRAM, Bridge, Json, free_port, milliseconds, report, server

GROUPS = ("", "region", "segment", "customer", "month", "day", "product", "category")


def calls() -> list[tuple[str, str, Json]]:
    sales = [
        (
            f"{basis} of {period}{' by ' + group if group else ''}",
            "get_sales_summary",
            {"period": period, "basis": basis, "group_by": group},
        )
        for basis, period in (("orders", "last_month"), ("orders", "last_12_months"), ("invoices", "last_12_months"))
        for group in GROUPS
    ]
    return [
        *sales,
        ("find_customer, with a typo", "find_customer", {"query": "hotel zilverieger"}),
        ("late_orders", "late_orders", {}),
        ("inactive_customers", "inactive_customers", {"days": 30}),
        ("receivables_aging", "receivables_aging", {}),
    ]


def time_sheet() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = "".join(f"{i},item {i % 50},{i % 977}.25\n" for i in range(100_000))
        Path(folder, "Big.csv").write_text("id,item,amount\n" + rows)
        query = {"sql": "SELECT item, sum(amount) FROM sheet_big GROUP BY 1"}
        with Bridge({"SHEETS_DIR": folder}) as bridge:
            report("SQL on a sheet of 100,000 rows, first", milliseconds(bridge.time_call("run_readonly_query", query)))
            report("and again", milliseconds(bridge.median("run_readonly_query", query, 5)))


def run() -> None:
    with Bridge({"DEMO": "1"}) as bridge:
        arguments = {"period": "last_month", "group_by": "customer"}
        report("demo: the first report, with its sync", milliseconds(bridge.time_call("get_sales_summary", arguments)))
        report("demo: last month by customer", milliseconds(bridge.median("get_sales_summary", arguments, 30)))
    time_sheet()

    port = free_port()
    with (
        server([str(PROGRAM), "demo-erp", "--port", str(port), "--invoices", "200000"], port),
        tempfile.TemporaryDirectory() as folder,
    ):
        settings = {"BACKEND_URL": f"http://127.0.0.1:{port}", "BACKEND_KIND": "generic", "DATA_DIR": folder}
        subprocess.run([PROGRAM, "sync"], cwd="/", env=settings, check=True, capture_output=True)
        with Bridge(settings) as bridge:
            for name, tool, given in calls():
                report(name, milliseconds(bridge.median(tool, given, 5)), "under 200 ms")
            report("peak memory", f"{bridge.peak_megabytes():.0f} MB")
