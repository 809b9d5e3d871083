"""The knowledge base: ranking, knowing when to answer nothing, and speed"""

import json
import math
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from harness import PROGRAM, ROOT, SHARED, Bridge, milliseconds, report, seconds_of

TOOL = "search_knowledge_base"
PUBLIC = SHARED / "data" / "retrieval"
DEMO = ROOT / "demo_data" / "knowledge"
# The questions in knowledge/ are model-labelled. Those called held-out had no part in choosing any
# rule or constant.
FIVE_PAGES = ["expense-policy", "leave-policy", "onboarding", "travel-policy", "working-hours"]


class Question(NamedTuple):
    text: str
    pages: set[str]  # file names without their ending; none, if the documents do not answer


def own_questions(name: str) -> list[Question]:
    lines = (Path(__file__).parent / "knowledge" / f"{name}.tsv").read_text().splitlines()
    return [Question(text, {page} - {"-"}) for page, text in (line.split("\t") for line in lines)]


def records(file: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def public_questions(name: str) -> list[Question]:
    pairs = [line.split("\t") for line in (PUBLIC / name / "qrels.tsv").read_text().splitlines()]
    return [
        Question(query["text"], {page for asked, page, _ in pairs if asked == query["id"]})
        for query in records(PUBLIC / name / "queries.jsonl")
    ]


def write_corpus(name: str, folder: Path, ending: str) -> Path:
    folder.mkdir()
    mark = "# " if ending == "md" else ""
    for page in records(PUBLIC / name / "corpus.jsonl"):
        (folder / f"{page['id']}.{ending}").write_text(f"{mark}{page['title']}\n\n{page['text']}\n")
    return folder


def pages_found(folder: Path, questions: Iterable[Question], limit: int) -> list[list[str]]:
    with Bridge({"KB_DIR": str(folder)}) as bridge:
        answers = [bridge.call(TOOL, {"query": each.text, "limit": limit}) for each in questions]
    return [[Path(hit["source"]).stem for hit in answer["results"]] for answer in answers]


def ndcg(found: list[str], right: set[str]) -> float:
    """A page's second passage takes up a place and earns nothing."""
    gain = sum(1 / math.log2(found.index(page) + 2) for page in right if page in found)
    return gain / sum(1 / math.log2(place + 2) for place in range(min(10, len(right))))


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} = {statistics.mean(outcomes):.0%}"


def measure_ranking(name: str, folder: Path, target: str) -> None:
    questions = public_questions(name)
    for limit, label in ((10, "nDCG@10"), (3, "the same from the default 3 results")):
        found = pages_found(folder, questions, limit)
        mean = statistics.mean(ndcg(pages, each.pages) for pages, each in zip(found, questions))
        report(f"{folder.name}: {label}", f"{mean:.3f}", target if limit == 10 else "")


def measure_handbook(label: str, folder: Path, questions: list[Question]) -> None:
    results = list(zip(questions, pages_found(folder, questions, 3)))
    right = [bool(each.pages & set(found)) for each, found in results if each.pages]
    wrong = [bool(found) for each, found in results if not each.pages]
    report(f"{label}: right page in the top 3", share(right), "85%")
    report(f"{label}: unanswered, yet a result", share(wrong), "at most 20%")


def measure_speed(folder: Path, data: Path) -> None:
    settings = {"KB_DIR": str(folder), "DATA_DIR": str(data)}
    queries = [{"query": question.text} for question in public_questions("scifact")]
    with Bridge(settings) as bridge:
        report("5,183 documents: first search, which indexes them",
               milliseconds(bridge.time_call(TOOL, queries[0])))
        report("peak memory by then", f"{bridge.peak_megabytes():.0f} MB")
    with Bridge(settings) as bridge:
        bridge.call(TOOL, queries[0])
        report("next launch, to its first answer", milliseconds(time.perf_counter() - bridge.started))
        times = [bridge.time_call(TOOL, query) for query in queries]
        report("a search, each question once", milliseconds(statistics.median(times)), "under 3 ms")
        report("the 95th percentile", milliseconds(statistics.quantiles(times, n=20)[-1]))
        (folder / "new.md").write_text("# New\n\nA page that was added a moment ago.\n")
        report("the search after a file is added", milliseconds(bridge.time_call(TOOL, queries[0])))
    command = [str(PROGRAM), "call", TOOL, f"query={queries[0]['query']}"]

    def call() -> None:
        subprocess.run(command, cwd="/", env=settings, check=True, capture_output=True)

    report("a search through `call`", milliseconds(statistics.median(seconds_of(call) for _ in range(9))))


def measure_public_sets(scratch: Path) -> None:
    for ending in ("txt", "md"):
        for name, target in (("scifact", "0.69"), ("covid-faq", "0.65")):
            measure_ranking(name, write_corpus(name, scratch / f"{name}.{ending}", ending), target)
    foreign = public_questions("scifact") + public_questions("covid-faq")
    empty = [not found for found in pages_found(DEMO, foreign, 3)]
    report("their questions to the demo: empty", share(empty), "95%")
    large = scratch / "scifact.md"
    measure_speed(large, scratch / "data")
    shutil.copytree(DEMO, large / "handbook")
    for part in ("tuning", "held-out"):
        measure_handbook(f"demo among 5,183 others, {part}", large, own_questions(f"demo-{part}"))


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "five").mkdir()
        for page in FIVE_PAGES:
            shutil.copy(DEMO / f"{page}.md", scratch / "five")
        for part in ("tuning", "held-out"):
            questions = own_questions(f"demo-{part}")
            measure_handbook(f"demo, {part}", DEMO, questions)
            on_five = [each for each in questions if each.pages <= set(FIVE_PAGES)]
            measure_handbook(f"5 of its pages, {part}", scratch / "five", on_five)
        if not PUBLIC.is_dir():
            report("the public sets", "skipped", f"{PUBLIC} is absent")
            return
        measure_public_sets(scratch)
