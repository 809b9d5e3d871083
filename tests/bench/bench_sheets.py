"""Spreadsheets: 100,000 rows of 8 columns. A first read parses, types and classifies all of them"""

import datetime
import random
import statistics
import tempfile
import time
import zipfile
from pathlib import Path

from harness import Bridge, milliseconds, report

ROWS = 100_000
HEADER = ("Order", "Date", "Customer", "Email", "Product", "Quantity", "Amount", "Remark")
SCHEMAS = "http://schemas.openxmlformats.org"

Cell = str | int | float | datetime.date
Row = tuple[Cell, ...]


def orders() -> list[Row]:
    rng = random.Random(1)
    return [
        (
            f"{n:07}",
            datetime.date(2025, 1, 1) + datetime.timedelta(rng.randrange(700)),
            f"Café {(customer := rng.randrange(5000))}",
            f"buyer{customer}@shop.example",
            rng.choice(["House Espresso", "Kenya Nyeri", "Paper cups", "Grinder"]),
            rng.randrange(1, 60),
            rng.randrange(100, 900_000) / 100,
            rng.choice(["Deliver before noon", "Paid on delivery", "Standing order"]),
        )
        for n in range(ROWS)
    ]


def plain(cell: Cell) -> str:
    return str(cell)


def german(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.2f} €".translate(str.maketrans(",.", ".,"))
    return f"{cell:%d.%m.%Y}" if isinstance(cell, datetime.date) else str(cell)


def write_workbook(path: Path, rows: list[Row]) -> None:
    """With shared strings and cell addresses, as Excel writes it."""
    texts: dict[str, int] = {}

    def cell_xml(address: str, cell: Cell) -> str:
        if isinstance(cell, str):
            return f'<c r="{address}" t="s"><v>{texts.setdefault(cell, len(texts))}</v></c>'
        if isinstance(cell, datetime.date):
            return f'<c r="{address}" s="1"><v>{(cell - datetime.date(1899, 12, 30)).days}</v></c>'
        return f'<c r="{address}"><v>{cell}</v></c>'

    def links(**parts: str) -> str:
        kinds = f"{SCHEMAS}/officeDocument/2006/relationships"
        each = (f'<Relationship Id="{k}" Type="{kinds}/{k}" Target="{v}"/>' for k, v in parts.items())
        return f"<Relationships>{''.join(each)}</Relationships>"

    cells = "".join(
        f'<row r="{n}" spans="1:8">'
        + "".join(cell_xml(f"{letter}{n}", cell) for letter, cell in zip("ABCDEFGH", row))
        + "</row>"
        for n, row in enumerate(rows, 1)
    )
    parts = {
        "_rels/.rels": links(officeDocument="book.xml"),
        "_rels/book.xml.rels": links(worksheet="tab.xml", sharedStrings="sst.xml", styles="styles.xml"),
        "book.xml": '<workbook><sheets><sheet name="Orders" r:id="worksheet"/></sheets></workbook>',
        "tab.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
        "sst.xml": f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in texts)}</sst>",
        "styles.xml": '<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>',
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def measure(folder: str, name: str) -> None:
    first_reads = []
    for _ in range(9):
        with Bridge({"SHEETS_DIR": folder}) as bridge:
            page = bridge.call("sheets_read_range", {"range": name})
            first_reads.append(time.perf_counter() - bridge.started)
            assert page["total"] == ROWS and page["rows"][0][3].startswith("b***")
            assert [column["type"] for column in page["columns"]].count("number") == 2
            memory = bridge.peak_megabytes()
    report(f"{name}: launch to the first page", milliseconds(statistics.median(first_reads)), "under 300 ms")
    report(f"{name}: peak memory by then", f"{memory:.0f} MB")
    with Bridge({"SHEETS_DIR": folder}) as bridge:
        seconds = bridge.median("sheets_read_range", {"range": name, "offset": ROWS - 200})
        report(f"{name}: a further page of 200", milliseconds(seconds))
    whole_reads = []
    for _ in range(5):
        with Bridge({"SHEETS_DIR": folder, "MAX_ROWS": str(ROWS), "MAX_RESULT_BYTES": str(1 << 26)}) as bridge:
            whole_reads.append(bridge.time_call("sheets_read_range", {"range": name, "limit": ROWS}))
    report(f"{name}: a first read of all rows in one answer", milliseconds(statistics.median(whole_reads)))


def run() -> None:
    rows = [HEADER, *orders()]
    with tempfile.TemporaryDirectory() as folder:
        for name, separator, form in (("plain.csv", ",", plain), ("german.csv", ";", german)):
            lines = (separator.join(map(form, row)) + "\r\n" for row in rows)
            Path(folder, name).write_bytes("".join(lines).encode())
        write_workbook(Path(folder, "book.xlsx"), rows)
        for name in ("plain.csv", "german.csv", "book.xlsx"):
            measure(folder, name)
