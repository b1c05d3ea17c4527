// The first screen: the totals and the top findings.

/**
 * @param {string} term
 * @param {string} figure
 * @param {string} note
 * @param {number} [share]
 */
function makeTile(term, figure, note, share) {
  const tile = make(
    "div",
    "",
    make("dt", "", term),
    make("dd", "figure", figure),
    make("dd", "", note),
  );
  if (share !== undefined) {
    const filled = make("div", "");
    filled.style.width = `${100 * share}%`;
    tile.append(make("dd", "", make("div", "bar", filled)));
  }
  return tile;
}

/**
 * @param {Summary} summary
 * @param {Flag[]} flags
 * @param {number} threshold
 */
function makeTiles(summary, flags, threshold) {
  const count = summary.names.length;
  const total = totalSeconds(summary);
  const saved = secondsOf(flags);
  const doubt = flags.some(isCandidate);
  const time = doubt ? "Their time" : "Time to save";
  const tiles = [
    makeTile(
      "Tests",
      formatNumber(count),
      total > 0 ? `that take ${formatSeconds(total)}` : "in the store",
    ),
    makeTile(
      doubt ? "May repeat others" : "Repeat others",
      formatNumber(flags.length),
      `${formatShare(flags.length, count)}, at threshold ${threshold}`,
      flags.length / count,
    ),
    total > 0
      ? makeTile(
          time,
          formatSeconds(saved),
          `${formatShare(saved, total)} of each run`,
          saved / total,
        )
      : makeTile(time, "unknown", "the store has no run times"),
  ];
  if (summary.coverage) {
    const { kind, all, kept } = summary.coverage;
    const note = `${formatNumber(kept)} of ${formatCount(all, kind)}`;
    tiles.push(makeTile("Coverage kept", formatShare(kept, all), note, kept / all));
  }
  return tiles;
}

/**
 * Tests that look like others are candidates. Each is in one of these groups.
 * @param {Summary} summary
 * @param {Flag[]} flags
 */
function makeVerdicts({ unlisted }, flags) {
  const candidates = flags.filter(isCandidate).length;
  /** @type {[string, number, string, string][]} */
  const groups = [
    [
      "Verified",
      flags.length - candidates,
      "A kept test takes its branches, meets its kinds of value, and fails on every mutant that it fails on. A mutant is a small fault put into your code.",
      "redundant",
    ],
    [
      "Refuted",
      unlisted.refuted,
      "It looks like another test, but has a branch, a kind of value or a mutant that the other misses. Keep it.",
      "staying",
    ],
    [
      "Unchecked",
      unlisted.unchecked + candidates,
      "It looks like another test, but was not run on its mutants. Such a test often finds faults that the other misses.",
      candidates > 0 ? "redundant" : "staying",
    ],
  ];
  if (unlisted.spared > 0)
    groups.push([
      "Spared",
      unlisted.spared,
      "It says that it is a regression test, or it fails on no mutant. It may guard what no mutant shows.",
      "staying",
    ]);
  return groups.map(([term, count, meaning, section]) => {
    const tile = makeTile(term, formatNumber(count), meaning);
    if (count > 0) tile.firstChild?.replaceWith(make("dt", "", makeLink(section, term)));
    return tile;
  });
}

/**
 * @param {string} headline
 * @param {(Node | string)[]} rest
 */
function makeFinding(headline, ...rest) {
  return make("li", "", make("strong", "", headline), ...rest);
}

/**
 * @param {Summary} summary
 * @param {Flag[]} flags
 */
function findRepeats(summary, flags) {
  if (flags.length === 0) return [makeFinding("No test repeats another", " at this threshold.")];
  const best = groupByKeeper(flags).reduce((first, second) =>
    (second.seconds - first.seconds || second.flags.length - first.flags.length) > 0
      ? second
      : first,
  );
  const contained = flags.filter((flag) => flag.cost === 0).length;
  const findings = [
    makeFinding(
      `The largest ${best.flags.some(isCandidate) ? "group" : "saving"} is ${best.seconds > 0 ? `${formatSeconds(best.seconds)}, from ` : ""}${formatCount(best.flags.length, "test")}`,
      ", covered by ",
      makeName(summary.names[best.test]),
    ),
  ];
  if (contained > 0)
    findings.unshift(
      makeFinding(
        `${formatCount(contained, "test")} showed nothing of ${contained === 1 ? "its" : "their"} own`,
        ": for each, one kept test does all that was recorded of it. ",
        Object.assign(makeLink("redundant", "See the list"), { id: "contained-link" }),
      ),
    );
  return findings;
}

/** @param {Flag[]} flags */
function findDoubts(flags) {
  const doubtful = flags.filter((flag) => flag.confidence === "low").length;
  if (doubtful === 0) return [];
  const which = doubtful === flags.length ? "every flag" : `${formatNumber(doubtful)} of the flags`;
  return [
    makeFinding(
      `Confidence is low for ${which}`,
      ", as no mutant has checked them, so these tests may well differ. ",
      makeLink("unseen", "See what could not be seen"),
    ),
  ];
}

/** @param {Summary} summary */
function findOrder(summary) {
  const share = 0.9;
  const scale = scaleOfCurves(summary);
  const suggested = spentToReach(summary.curves.suggested, share, scale);
  const recorded = spentToReach(summary.curves.recorded, share, scale);
  if (suggested === undefined || recorded === undefined || suggested >= recorded) return [];
  return [
    makeFinding(
      `A better order reaches ${formatShare(share, 1)} of the coverage after ${scale.spell(suggested)}`,
      `, where the recorded one takes ${scale.spell(recorded)}. `,
      makeLink("order", "See the curves"),
    ),
  ];
}

/** @param {Summary} summary */
function findTroubles(summary) {
  const failed = sum(summary.failures.map((group) => group.tests.length));
  const others = sum(summary.unjudged.map((group) => group.tests.length)) - failed;
  const findings = [];
  if (failed > 0)
    findings.push(
      makeFinding(
        `${formatCount(failed, "test")} failed`,
        `, with ${formatCount(summary.failures.length, "likely cause")}. `,
        makeLink("failures", "See the groups"),
      ),
    );
  if (others > 0)
    findings.push(
      makeFinding(
        `${formatCount(others, failed > 0 ? "other test" : "test")} could not be judged`,
        `, and so ${others === 1 ? "is" : "are"} kept. `,
        makeLink("unjudged", "See why"),
      ),
    );
  return findings;
}

/**
 * @param {Summary} summary
 * @param {Flag[]} flags
 * @param {number} threshold
 */
function showOverview(summary, flags, threshold) {
  fill(byId("verdicts"), makeVerdicts(summary, flags));
  fill(byId("tiles"), makeTiles(summary, flags, threshold));
  fill(byId("findings"), [
    ...findTroubles(summary),
    ...findDoubts(flags),
    ...findRepeats(summary, flags),
    ...findOrder(summary),
  ]);
}
