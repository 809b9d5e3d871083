"""Writes: a preview and its confirmation on the demo, each on the disk before it is answered"""

import statistics
import tempfile

from harness import Bridge, Json, milliseconds, report


def run() -> None:
    for count in (1, 100):
        lines = [{"product_id": 1 + n % 30, "quantity": 2} for n in range(count)]
        invoice: dict[str, Json] = {"partner_id": 3, "lines": lines}
        with (
            tempfile.TemporaryDirectory() as data,
            Bridge({"DEMO": "true", "READONLY": "false", "DATA_DIR": data}) as bridge,
        ):
            report(f"preview, {count} lines", milliseconds(bridge.median("create_invoice", invoice, 50)))
            tokens = [bridge.call("create_invoice", invoice)["confirmation"] for _ in range(20)]
            times = [bridge.time_call("create_invoice", invoice | {"confirmation": each}) for each in tokens]
            report(f"confirmation, {count} lines", milliseconds(statistics.median(times)))
