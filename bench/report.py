#!/usr/bin/python3
"""The size of the report's page for large suites, and how soon headless Chromium can use it."""

import argparse
import os
import random
import shutil
import sys
from pathlib import Path
from statistics import median

import generated_suite
from common import ROOT, TESTKIN, launch, load, measure, run, verdict

ROUNDS = 5
# Tests, blocks in each, the most megabytes, and the most seconds to open the page and to make it.
SUITES = [(5000, 1000, 10, (2.0, 3.0)), (100_000, 300, 20, (float("inf"), 60.0))]
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1280,1000"
).split()
WAIT = """const done = arguments[0];
new PerformanceObserver((marks) => done(marks.getEntries()[0].startTime))
    .observe({type: "mark", buffered: true});"""


def write_suite(path: Path, tests: int, blocks: int) -> None:
    """With long names, times, counts and values. Half the tests are near copies of another."""
    generator = random.Random(1)
    with path.open("w") as table:
        for number, profile in enumerate(generated_suite.profiles(tests // 2, blocks, seed=1)):
            counts = {block: generator.choice([1, 1, 1, 2, 9, 70]) for block in profile}
            for copy in range(2):
                name = f"org.acme.part{number % 97}.Feature{number // 9}Test:case{number}[{copy}]"
                counts[generator.choice(list(counts))] *= generator.randrange(1, 100)
                items = " ".join(f"b{block}={count}" for block, count in counts.items())
                table.write(f"{name}\t{items}\n{name}\tseconds\t{generator.expovariate(5):.6f}\n")
                table.write(f"{name}\tvalue\tc{number % 500}/{generator.randrange(8)}\n")


def open_page(page: Path) -> tuple[float, str]:
    """The seconds until its table and its first map are drawn, and what it says of that map."""
    from selenium import webdriver  # Only installed by now.
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    service = Service(str(shutil.which("chromedriver")))
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.get(page.as_uri())
        milliseconds = driver.execute_async_script(WAIT)
        return milliseconds / 1000, driver.find_element("id", "meaning").text


def report_suite(
    work: Path, tests: int, blocks: int, most_size: int, most_times: tuple[float, float]
) -> bool:
    write_suite(work / "suite.tsv", tests, blocks)
    store = load(work / "suite.tsv", work / f"{tests}.db")
    page = work / f"{tests}.html"
    making = measure(TESTKIN, "report", "--db", store, "-o", page, folder=work)
    size = page.stat().st_size / 1e6
    openings = [open_page(page) for _ in range(ROUNDS)]
    seconds = median(each for each, _ in openings)
    print(f"  {openings[0][1]}")
    return verdict(
        f"{tests:,} tests of {blocks:,} blocks: {size:.1f} MB (under {most_size}), usable after "
        f"{seconds:.2f} s; made in {making.seconds:.1f} s and {making.megabytes:.0f} MB",
        size < most_size and seconds < most_times[0] and making.seconds < most_times[1],
    )


def report(_: argparse.Namespace, work: Path) -> bool:
    run(ROOT / "scripts" / "install-packages", "browser")
    verdicts = [report_suite(work, *suite) for suite in SUITES]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(launch(argparse.ArgumentParser(description=__doc__), report))
