"""Tasks: pages of 50 among 100,000, and changes that are on the disk before they are answered"""

import random
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from harness import Bridge, Json, milliseconds, report

TASKS = 100_000


def fill(store: Path, count: int) -> None:
    """Straight into the store: through the tool, each task would wait for the disk."""
    rng = random.Random(1)
    statuses = rng.choices(["done", "open", "in_progress", "blocked"], [70, 20, 7, 3], k=count)
    people = rng.choices(range(40), [1 / (rank + 1) for rank in range(40)], k=count)
    with closing(sqlite3.connect(store)) as database, database:
        database.executemany(
            "INSERT INTO tasks SELECT NULL, ?1, ?2, ?3, priority, ?4, lower(?4), due_date,"
            " created_at, created_by, updated_at, updated_by FROM tasks WHERE id = 1",
            (
                (f"Follow up order {n}", f"Ask c{n}@shop.example about the delivery.", status, f"P{who}")
                for n, (status, who) in enumerate(zip(statuses, people))
            ),
        )


def run() -> None:
    with tempfile.TemporaryDirectory() as data, Bridge({"DEMO": "true", "DATA_DIR": data}) as bridge:
        fill(Path(data, "demo", "tasks.db"), TASKS - bridge.call("list_tasks", {})["total"])
        assert bridge.call("list_tasks", {})["total"] == TASKS
        pages: dict[str, dict[str, Json]] = {
            "the first page": {},
            "by status": {"status": "done"},
            "by assignee": {"assignee": "p0"},
            "by both": {"status": "blocked", "assignee": "p7"},
            "the middle page, which is the slowest": {"offset": TASKS // 2},
            "the last page": {"offset": TASKS - 50},
        }
        for name, arguments in pages.items():
            seconds = bridge.median("list_tasks", arguments)
            report(f"list_tasks, {name}", milliseconds(seconds), "under 2 ms")
        report("create_task", milliseconds(bridge.median("create_task", {"title": "Call"}, 100)))
        changes = [{"task_id": 1, "status": status} for status in ["open", "done"] * 50]
        times = [bridge.time_call("update_task_status", change) for change in changes]
        report("update_task_status", milliseconds(statistics.median(times)))
