"""The report in headless Chromium."""

import base64
import json
import os
import re
import shutil
import zlib

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from project import wait_until

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,1000",
]


def start_chromium():
    options = webdriver.ChromeOptions()
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def parcels(html):
    found = re.findall(r'id="parcel-([\w-]+)">([^<]*)<', html)
    return {name: zlib.decompress(base64.b64decode(digits)) for name, digits in found}


class Page:
    def __init__(self, driver, project):
        self.driver = driver
        self.project = project
        self.path = project.folder / "report.html"

    def open(self, *options):
        self.project.testkin("report", "-o", self.path, *options)
        self.driver.get("about:blank")
        self.driver.get_log("performance")
        self.driver.get(self.path.as_uri())
        self.wait()

    def wait(self):
        wait_until(
            lambda: self.run("return performance.getEntriesByName('usable').length")
            or self.text("#trouble")
        )
        assert self.text("#trouble") == ""

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        """Scrolled clear of the page's header."""
        element = self.all(selector)[0]
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def flags(self):
        """For each listed test, in order: its keeper, cost and confidence."""
        rows = self.run(
            "return [...document.querySelectorAll('#flag-rows tr')]"
            ".map(row => [row.className, ...[...row.cells].map(cell => cell.textContent)])"
        )
        flags = {}
        for kind, _, name, cost, confidence, *_ in rows:
            if kind == "keeper":
                keeper = name
            else:
                flags[name] = (keeper, float(cost), confidence)
        return flags

    def wait_for_pair(self):
        wait_until(lambda: self.all("#pair[open]"))

    def complaints(self):
        """What the console said, and every request but that for the page itself."""
        events = (
            json.loads(row["message"])["message"] for row in self.driver.get_log("performance")
        )
        requests = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        assert self.path.as_uri() in requests
        others = [url for url in requests if url not in (self.path.as_uri(), "data:,")]
        return others + self.driver.get_log("browser")
