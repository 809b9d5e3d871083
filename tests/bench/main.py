"""Runs each bench_NAME.py in this folder, or those that are named. Each has a run()."""

import importlib
import os
import sys
from pathlib import Path


def main() -> None:
    found = sorted(path.stem[len("bench_") :] for path in Path(__file__).parent.glob("bench_*.py"))
    processor = Path("/proc/cpuinfo").read_text().partition("model name")[2].partition("\n")[0]
    print(f"{processor.strip(': ' + chr(9))}, {os.cpu_count()} cores; medians unless said otherwise")
    for name in sys.argv[1:] or found:
        module = importlib.import_module(f"bench_{name}")
        print(f"\n{module.__doc__}")
        module.run()


if __name__ == "__main__":
    main()
