// The table of redundant tests, with its slider, search and selection.

const ROWS_AT_A_TIME = 200;

/** @type {Record<string, (flag: Flag) => number>} The names are sorted already. */
const FLAG_KEYS = {
  name: (flag) => flag.test,
  count: () => 1,
  cost: (flag) => flag.cost,
  doubt: (flag) => ["high", "medium", "low"].indexOf(flag.confidence),
  verdict: (flag) => ["copy", "subsumed", "candidate"].indexOf(flag.verdict),
  seconds: (flag) => flag.seconds,
};

class FlagTable {
  /** @param {Summary} summary */
  constructor(summary) {
    this.summary = summary;
    this.slider = find("threshold", HTMLInputElement);
    this.search = find("search", HTMLInputElement);
    this.contained = find("contained", HTMLInputElement);
    this.tickAll = find("tick-all", HTMLInputElement);
    this.total = totalSeconds(summary);
    this.key = this.total > 0 ? "seconds" : "count";
    this.direction = -1;
    this.limit = ROWS_AT_A_TIME;
    /** @type {Flag[]} At the slider's stop. */
    this.flags = [];
    /** @type {Keeper[]} With the flags that match the search, in order. */
    this.keepers = [];
    /** @type {Set<number>} */
    this.unticked = new Set();
  }

  start() {
    this.slider.max = String(this.summary.stops.length - 1);
    this.recall();
    this.contained.addEventListener("change", () => this.arrange());
    byId("overview").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLAnchorElement && target.hash === "#redundant")
        this.showAll(target.id === "contained-link");
    });
    this.slider.addEventListener("input", () => this.moveToStop());
    this.search.addEventListener("input", () => this.arrange());
    this.tickAll.addEventListener("change", () => {
      for (const flag of this.listed()) this.tick(flag, this.tickAll.checked);
      this.showRows();
    });
    for (const heading of this.headings())
      heading.addEventListener("click", () => this.sortBy(heading.getAttribute("data-key") ?? ""));
    byId("more").addEventListener("click", () => this.showMore());
    byId("copy").addEventListener("click", () => this.copy());
    byId("flags").classList.toggle("untimed", this.total === 0);
    this.moveToStop();
  }

  recall() {
    const { names, stops, start } = this.summary;
    const choices = recallChoices();
    const stop = stops.findIndex(({ threshold }) => threshold === choices.threshold);
    const unticked = new Set(choices.unticked);
    this.slider.valueAsNumber = stop >= 0 ? stop : start;
    this.search.value = choices.search ?? "";
    this.contained.checked = choices.isContainedOnly ?? false;
    this.unticked = new Set([...names.keys()].filter((test) => unticked.has(names[test])));
  }

  remember() {
    rememberChoices({
      threshold: this.summary.stops[this.slider.valueAsNumber].threshold,
      search: this.search.value,
      isContainedOnly: this.contained.checked,
      unticked: [...this.unticked].map((test) => this.summary.names[test]),
    });
  }

  /**
   * A link leads to the very tests that it has counted.
   * @param {boolean} isContainedOnly
   */
  showAll(isContainedOnly) {
    this.search.value = "";
    this.contained.checked = isContainedOnly;
    this.arrange();
  }

  headings() {
    return byId("flags").querySelectorAll("[data-key]");
  }

  listed() {
    return this.keepers.flatMap((keeper) => keeper.flags);
  }

  selected() {
    return this.listed().filter((flag) => !this.unticked.has(flag.test));
  }

  /**
   * @param {Flag} flag
   * @param {boolean} isTicked
   */
  tick(flag, isTicked) {
    if (isTicked) this.unticked.delete(flag.test);
    else this.unticked.add(flag.test);
  }

  moveToStop() {
    const { threshold, caveats } = this.summary.stops[this.slider.valueAsNumber];
    this.flags = flagsAt(this.summary, this.slider.valueAsNumber);
    this.slider.setAttribute("aria-valuetext", String(threshold));
    byId("threshold-value").textContent = String(threshold);
    fill(
      byId("threshold-caveats"),
      caveats.map((caveat) => make("li", "", formatSentence(caveat))),
    );
    // The overview lies above, and must not move the slider from under the pointer.
    const before = this.slider.getBoundingClientRect().top;
    showOverview(this.summary, this.flags, threshold);
    if (document.activeElement === this.slider)
      scrollBy(0, this.slider.getBoundingClientRect().top - before);
    this.arrange();
  }

  /** @param {string} key */
  sortBy(key) {
    const usual = key === "count" || key === "seconds" ? -1 : 1;
    this.direction = key === this.key ? -this.direction : usual;
    this.key = key;
    this.arrange();
  }

  /**
   * A keeper goes by its name, by the sum of its tests, or by the first of them.
   * @param {Keeper} keeper
   */
  keyOf(keeper) {
    if (this.key === "name") return keeper.test;
    if (this.key === "count") return keeper.flags.length;
    return this.key === "seconds" ? keeper.seconds : FLAG_KEYS[this.key](keeper.flags[0]);
  }

  arrange() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const matches = (/** @type {number} */ test) =>
      words.every((word) => this.summary.names[test].toLowerCase().includes(word));
    this.keepers = groupByKeeper(
      this.flags.filter((flag) => matches(flag.test) && !(this.contained.checked && flag.cost > 0)),
    );
    const keyOfFlag = FLAG_KEYS[this.key];
    for (const keeper of this.keepers)
      keeper.flags.sort(
        (first, second) =>
          this.direction * (keyOfFlag(first) - keyOfFlag(second)) ||
          first.cost - second.cost ||
          first.test - second.test,
      );
    this.keepers.sort(
      (first, second) =>
        this.direction * (this.keyOf(first) - this.keyOf(second)) || first.test - second.test,
    );
    for (const heading of this.headings()) {
      if (heading.getAttribute("data-key") !== this.key) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", this.direction > 0 ? "ascending" : "descending");
    }
    this.limit = ROWS_AT_A_TIME;
    byId("flags-frame").scrollTop = 0;
    this.showRows();
  }

  /** @param {Keeper} keeper */
  makeKeeperRow(keeper) {
    const name = make("th", "", makeName(this.summary.names[keeper.test]));
    name.scope = "row";
    return make(
      "tr",
      "keeper",
      make("td", "quiet", "keep"),
      name,
      make("td", "number count", formatNumber(keeper.flags.length)),
      Object.assign(make("td", ""), { colSpan: 3 }),
      make("td", "number timed", `${formatSeconds(keeper.seconds)} in all`),
    );
  }

  /** @param {Flag} flag */
  makeFlagRow(flag) {
    const name = this.summary.names[flag.test];
    const box = Object.assign(make("input", ""), {
      type: "checkbox",
      checked: !this.unticked.has(flag.test),
    });
    box.setAttribute("aria-label", `Select ${name}`);
    box.addEventListener("change", () => {
      this.tick(flag, box.checked);
      this.showSavings();
    });
    const row = make(
      "tr",
      "flag",
      make("td", "tick", box),
      Object.assign(make("td", "test", make("button", "name", name)), { colSpan: 2 }),
      make("td", "number cost", flag.cost.toFixed(2)),
      make("td", `confidence ${flag.confidence}`, flag.confidence),
      make("td", "verdict", flag.verdict),
      make(
        "td",
        "number timed",
        this.summary.seconds[flag.test] === null ? "" : formatSeconds(flag.seconds),
      ),
    );
    row.addEventListener("click", (event) => {
      if (event.target !== box && event.target !== box.parentNode)
        showFlaggedPair(this.summary, flag.position);
    });
    return row;
  }

  showRows() {
    const rows = [];
    let shown = 0;
    for (const keeper of this.keepers) {
      const flags = keeper.flags.slice(0, this.limit - shown);
      if (flags.length === 0) break;
      rows.push(this.makeKeeperRow(keeper));
      for (const flag of flags) rows.push(this.makeFlagRow(flag));
      shown += flags.length;
    }
    fill(byId("flag-rows"), rows);
    const rest = this.listed().length - shown;
    byId("flags-frame").hidden = shown === 0;
    Object.assign(byId("more"), {
      hidden: rest === 0,
      textContent: `Show more of the other ${formatNumber(rest)}`,
    });
    this.showSavings();
  }

  showMore() {
    const firstNew = this.limit;
    this.limit *= 2;
    this.showRows();
    byId("flag-rows").querySelectorAll("button")[firstNew].focus();
  }

  showSavings() {
    this.remember();
    const listed = this.listed().length;
    const selected = this.selected();
    const count = this.summary.names.length;
    const saved = secondsOf(selected);
    const tests = `${formatNumber(selected.length)} of ${formatCount(count, "test")} (${formatShare(selected.length, count)})`;
    const time = ` and ${formatSeconds(saved)} of ${formatSeconds(this.total)} (${formatShare(saved, this.total)})`;
    const none =
      this.flags.length > 0
        ? "No redundant test matches the search."
        : "No test is redundant at this threshold.";
    byId("savings").replaceChildren(
      ...(listed > 0
        ? [
            selected.some(isCandidate)
              ? "The selection has candidates that no mutant has checked. It holds "
              : "Dropping the selection saves ",
            make("strong", "", tests, this.total > 0 ? time : ""),
            ".",
          ]
        : [none]),
    );
    this.tickAll.checked = selected.length === listed;
    this.tickAll.indeterminate = selected.length > 0 && selected.length < listed;
    byId("selection").hidden = true;
    Object.assign(byId("copy"), {
      disabled: selected.length === 0,
      textContent: `Copy ${formatCount(selected.length, "name")}`,
    });
  }

  // A page that comes over plain HTTP has no clipboard, so the names are shown too.
  async copy() {
    const text = this.selected()
      .map((flag) => `${this.summary.names[flag.test]}\n`)
      .join("");
    const area = Object.assign(find("selection", HTMLTextAreaElement), {
      value: text,
      hidden: false,
    });
    try {
      await navigator.clipboard.writeText(text);
      byId("copy").textContent = "Copied";
    } catch {
      area.focus();
      area.select();
    }
  }
}
