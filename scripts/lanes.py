#!/usr/bin/env python3
"""A Cargo runner for Linux that runs a test binary's tests side by side, each on cores of its own.

Usage: lanes.py BINARY [LIBTEST FLAGS]

Threads won't do: a model takes every core that it may use, and two models that share cores both
crawl. Some tests also count the workers of their own process.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

MOST_LANES = 4


def divide_cores() -> list[list[int]]:
    cores = sorted(os.sched_getaffinity(0))
    count = min(len(cores), MOST_LANES)
    return [cores[lane::count] for lane in range(count)]


def names(command: list[str]) -> list[str]:
    listed = subprocess.check_output([*command, "--list", "--format", "terse"], text=True)
    return [line.removesuffix(": test") for line in listed.splitlines()]


def run_test(binary: str, name: str, free: SimpleQueue[list[int]]) -> bool:
    cores = free.get()
    # On Linux this binds only the calling thread, and the processes that it starts.
    os.sched_setaffinity(0, cores)
    started = time.monotonic()
    ran = subprocess.run(
        [binary, "--exact", name, "--include-ignored"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    free.put(cores)
    passed = ran.returncode == 0 and " 1 passed;" in ran.stdout
    outcome = f"ok ({time.monotonic() - started:.0f} s)" if passed else f"FAILED\n{ran.stdout}"
    print(f"test {name} ... {outcome}\n", end="", flush=True)
    return passed


def main(command: list[str]) -> int:
    wanted = {"--ignored", "--include-ignored"}.intersection(command)
    ignored = [] if wanted else names([*command, "--ignored"])
    for name in ignored:
        print(f"test {name} ... ignored")
    tests = [name for name in names(command) if name not in ignored]

    lanes = divide_cores()
    free: SimpleQueue[list[int]] = SimpleQueue()
    for cores in lanes:
        free.put(cores)
    with ThreadPoolExecutor(len(lanes)) as pool:
        passed = sum(pool.map(lambda name: run_test(command[0], name, free), tests))

    failed = len(tests) - passed
    verdict = "FAILED" if failed else "ok"
    print(f"test result: {verdict}. {passed} passed; {failed} failed; {len(ignored)} ignored\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
