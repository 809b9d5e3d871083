"""A seeded company with every kind of source, at any size."""

import random
import re
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import bench_sheets
import bench_tasks
from harness import PROGRAM, ROOT, Bridge, Json, free_port, server
from shop import CITY, COUNT


@dataclass(frozen=True)
class Size:
    invoices: int
    tables: int
    database_rows: int
    sheet_rows: int
    documents: int
    tasks: int

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in vars(self).items())


@dataclass(frozen=True)
class Company:
    size: Size
    settings: dict[str, str]
    folder: Path
    sheet: list[bench_sheets.Row]

    def value(self, file: str, sql: str) -> Json:
        """Straight from one of its SQLite files, which `file` is a pattern for."""
        (path,) = self.folder.glob(file)
        with closing(sqlite3.connect(path)) as database:
            return database.execute(sql).fetchone()[0]


def write_database(file: Path, size: Size) -> None:
    others = (f"CREATE TABLE log_{n} (id INTEGER, note TEXT);" for n in range(size.tables - 1))
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            f"""BEGIN; {"".join(others)}
            CREATE TABLE orders (id INTEGER PRIMARY KEY, email TEXT, city TEXT, total NUMERIC);
            INSERT INTO orders {COUNT.format(size.database_rows)}
              SELECT i, 'buyer' || (i % 5000) || '@example.com', {CITY}, i % 9973 / 4.0 FROM n;
            COMMIT"""
        )


def write_documents(folder: Path, count: int) -> None:
    """The demo's handbook, among pages that are made of its words."""
    handbook = {page.name: page.read_text() for page in (ROOT / "demo_data/knowledge").glob("*.md")}
    words = re.findall("[a-z]+", " ".join(text for _, text in sorted(handbook.items())))
    rng = random.Random(1)

    def section() -> str:
        return f"## {' '.join(rng.choices(words, k=2))}\n\n{' '.join(rng.choices(words, k=60))}.\n\n"

    notes = {f"note-{n}.md": section() + section() + section() for n in range(count - len(handbook))}
    folder.mkdir()
    for name, text in (handbook | notes).items():
        (folder / name).write_text(text)


@contextmanager
def company(size: Size) -> Iterator[Company]:
    port = free_port()
    erp = [str(PROGRAM), "demo-erp", "--port", str(port), "--invoices", str(size.invoices)]
    with TemporaryDirectory() as name, server(erp, port):
        folder = Path(name)
        settings = {
            "BACKEND_URL": f"http://127.0.0.1:{port}",
            "BACKEND_KIND": "generic",
            "READONLY": "false",
            "DATABASE_URL": str(folder / "shop.db"),
            "SHEETS_DIR": str(folder / "sheets"),
            "KB_DIR": str(folder / "documents"),
            "DATA_DIR": str(folder / "data"),
        }
        write_database(folder / "shop.db", size)
        write_documents(folder / "documents", size.documents)
        sheet = bench_sheets.orders()[: size.sheet_rows]
        (folder / "sheets").mkdir()
        bench_sheets.write_workbook(folder / "sheets/Orders.xlsx", [bench_sheets.HEADER, *sheet])
        with Bridge(settings) as bridge:
            bridge.call("create_task", {"title": "Count the stock"})
        bench_tasks.fill(folder / "data/tasks.db", size.tasks - 1)
        subprocess.run([PROGRAM, "sync"], cwd="/", env=settings, check=True, capture_output=True)
        yield Company(size, settings, folder, sheet)
