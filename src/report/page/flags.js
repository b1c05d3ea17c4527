// The redundant tests at one stop of the slider, and what dropping them saves.

/**
 * @param {Summary} summary
 * @param {number} stop
 * @returns {Flag[]}
 */
function flagsAt(summary, stop) {
  return summary.flags.flatMap((row, position) => {
    const [test, keeper, cost, confidence, firstStop, lastStop, check] = row;
    if (stop < firstStop || stop > lastStop) return [];
    const seconds = summary.seconds[test] ?? 0;
    return [
      { position, test, keeper, cost, confidence, verdict: check?.[0] ?? "candidate", seconds },
    ];
  });
}

/** @param {Flag} flag */
function isCandidate(flag) {
  return flag.verdict === "candidate";
}

/** @param {Flag[]} flags */
function secondsOf(flags) {
  return sum(flags.map((flag) => flag.seconds));
}

/** @param {Summary} summary */
function totalSeconds(summary) {
  return sum(summary.seconds.map((seconds) => seconds ?? 0));
}

/**
 * @param {Flag[]} flags
 * @returns {Keeper[]}
 */
function groupByKeeper(flags) {
  /** @type {Map<number, Keeper>} */
  const keepers = new Map();
  for (const flag of flags) {
    const keeper = keepers.get(flag.keeper) ?? { test: flag.keeper, flags: [], seconds: 0 };
    keeper.flags.push(flag);
    keeper.seconds += flag.seconds;
    keepers.set(flag.keeper, keeper);
  }
  return [...keepers.values()];
}
