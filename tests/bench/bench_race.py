"""The race: ours with guard, masks, audit and a token on, against the MCP Toolbox and DBHub"""

import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from harness import Json, StdioServer, call_line, milliseconds, postgres, result_of
from over_http import HttpBridge
from runners import Runner, runners
from shop import JOIN, NEW_SHAPE, ONE_ROW, ORDERS, Question, Row, fill_postgres, fill_sqlite

ROUNDS = 3
# Each round of a load has numbers of its own.
NUMBERS_PER_ROUND = (ORDERS - 200) // ROUNDS

# The lead over the better peer that we aim for.
GOALS = {
    "SQLite, launch to first answer": 3.0,
    "SQLite, stdio, one row": 1.5,
    "SQLite, stdio, 200-row join": 2.0,
    "SQLite, HTTP, one row": 2.0,
    "SQLite, HTTP, 200-row join": 5.0,
    "SQLite, peak memory under load": 2.0,
    "PostgreSQL, HTTP, one row": 2.0,
    "PostgreSQL, HTTP, 200-row join": 2.0,
    "PostgreSQL, peak memory under load": 2.0,
}


def print_row(what: str, cells: Sequence[str], verdict: str = "") -> None:
    print(f"  {what:<38}{''.join(f'{cell:>12}' for cell in cells)}  {verdict}".rstrip(), flush=True)


def print_lead(what: str, figures: Sequence[float], shown: Callable[[float], str]) -> None:
    """Less is better, and ours is the first."""
    lead = min(figures[1:]) / figures[0]
    goal = GOALS.get(what)
    cells = [*map(shown, figures), f"{lead:.2f} x", f"{goal:g} x" if goal else ""]
    print_row(what, cells, "MISSED" if goal and lead < goal else "")


def as_number(cell: str | float) -> str | float:
    """The peers give PostgreSQL's decimals as text."""
    with suppress(ValueError):
        return float(cell)
    return cell


def check(runner: Runner, question: Question, number: int, result: Json) -> None:
    rows: list[Row] = [list(map(as_number, row)) for row in runner.rows_of(result)]
    if rows != question.answer(number, runner.masks):
        raise RuntimeError(f"{runner.name} gave a wrong answer to {question.text(number)}: {rows[:2]}")


def ask(runner: Runner, server: StdioServer, question: Question, number: int) -> tuple[float, float]:
    """When the request was written, and when its answer had been read."""
    line = call_line(runner.tool, {"sql": question.text(number)})
    start = time.perf_counter()
    response = server.exchange(line)
    end = time.perf_counter()
    check(runner, question, number, result_of(response))
    return start, end


def new_numbers() -> Iterator[int]:
    return (1 + call * 7919 % (ORDERS - 200) for call in itertools.count())


def race_launches(engine: str, field: list[Runner]) -> None:
    def launch(runner: Runner, number: int) -> float:
        with runner.on_stdio() as server:
            return ask(runner, server, ONE_ROW, number)[1] - server.started

    rounds = [[launch(runner, number) for runner in field] for number in range(1, 12)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    print_lead(f"{engine}, launch to first answer", medians, milliseconds)


def race_on_stdio(engine: str, field: list[Runner]) -> None:
    """In turns of 200 calls. The first of six turns only warms up."""
    with ExitStack() as stack:
        servers = [stack.enter_context(runner.on_stdio()) for runner in field]
        numbers = [new_numbers() for _ in field]
        for question in ONE_ROW, NEW_SHAPE, JOIN:
            times: list[list[float]] = [[] for _ in field]
            for _, (place, runner) in itertools.product(range(6), enumerate(field)):
                for number in itertools.islice(numbers[place], 200):
                    start, end = ask(runner, servers[place], question, number)
                    times[place].append(end - start)
            medians = [statistics.median(each[200:]) for each in times]
            print_lead(f"{engine}, stdio, {question.name}", medians, milliseconds)


def race_on_http(engine: str, field: list[Runner]) -> None:
    with ExitStack() as stack:
        servers = [stack.enter_context(runner.on_http()) for runner in field]
        answered = 0
        for question in ONE_ROW, JOIN:
            rates: list[list[float]] = [[] for _ in field]
            for turn, (place, runner) in itertools.product(range(ROUNDS), enumerate(field)):
                numbers = range(1 + turn * NUMBERS_PER_ROUND, 1 + (turn + 1) * NUMBERS_PER_ROUND)
                server = servers[place]
                result = server.call(runner.tool, {"sql": question.text(numbers.stop)})
                check(runner, question, numbers.stop, result)
                load = server.load(runner.tool, {"sql": question.sql}, 2, numbers, question.marks)
                rates[place].append(load.per_second)
                answered += load.calls if place == 0 else 0
            intervals = [1 / statistics.median(each) for each in rates]
            print_lead(f"{engine}, HTTP, {question.name}", intervals, lambda s: f"{1 / s:,.0f}/s")
        peaks = [server.peak_megabytes() for server in servers]
        print_lead(f"{engine}, peak memory under load", peaks, lambda peak: f"{peak:.0f} MB")
        if not isinstance(servers[0], HttpBridge) or servers[0].recorded_calls() < answered:
            raise RuntimeError("an answered call has no audit line")


def race(engine: str, field: list[Runner]) -> None:
    race_launches(engine, field)
    race_on_stdio(engine, field)
    race_on_http(engine, field)


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        field = runners(fill_sqlite(folder / "shop.db"), folder)
        print_row("", [*(runner.name for runner in field), "our lead", "goal"])
        race("SQLite", field)
        with postgres() as url:
            race("PostgreSQL", runners(fill_postgres(url), folder))
