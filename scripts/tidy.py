#!/usr/bin/env python3
"""Runs clang-tidy in parallel, skipping files that passed with exactly the same inputs.

usage: tidy.py BUILD_FOLDER FILE...
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Warnings are g++'s job; clang's would include some about g++'s own library.
TIDY = ["clang-tidy-22", "--quiet", "--extra-arg=-w"]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "erp-bridge-tidy"


def fingerprint(command: str, tool: bytes) -> str:
    """Covers the tool, its rules, the flags, and the text of the file and all that it includes."""
    words = shlex.split(command)
    output = words.index("-o")
    del words[output : output + 2]
    rule = subprocess.run([*words, "-M"], capture_output=True, check=True, text=True).stdout
    digest = hashlib.sha256(tool + command.replace(str(ROOT), "").encode())
    for included in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(included).read_bytes())
    return digest.hexdigest()


def main() -> int:
    build = Path(sys.argv[1])
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    tool = subprocess.check_output([*TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)

    def passes(file: str) -> bool:
        stamp = PASSED / fingerprint(commands[Path(file).resolve()], tool)
        if stamp.exists():
            return True
        run = subprocess.run([*TIDY, "-p", str(build), file], capture_output=True, text=True)
        if run.returncode == 0:
            stamp.touch()
        else:
            print(run.stdout or run.stderr, flush=True)
        return run.returncode == 0

    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        return 0 if all(list(pool.map(passes, sys.argv[2:]))) else 1


if __name__ == "__main__":
    sys.exit(main())
