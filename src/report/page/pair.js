// The dialog that shows what each of two tests has alone.

const MOST_MENTIONS = 200;
const COLLATOR = new Intl.Collator("en", { numeric: true });

/** @type {[MentionKind, string][]} */
const MENTION_HEADINGS = [
  ["mutant", "Killed mutants"],
  ["assertion", "Assertions"],
  ["endpoint", "Endpoints"],
  ["code", "Code"],
  ["call", "Calls"],
];

/** What a row's presence tells already. */
const PLAIN_DEEDS = ["runs", "is called", "is requested"];

/**
 * @param {Mention} first
 * @param {Mention} second
 */
function compareMentions(first, second) {
  const label = (/** @type {Mention} */ [, text, file, line]) => (file ? `${file} ${line}` : text);
  return COLLATOR.compare(label(first), label(second));
}

/**
 * Like a listing: the lines of one function stand under its name.
 * @param {Side["rows"]} rows
 * @param {Mention[]} mentions
 */
function makeItems(rows, mentions) {
  const items = [];
  let lastOrigin = "";
  const texts = rows.map(([number]) => mentions[number][1]).filter((text) => text);
  const indent = Math.min(...texts.map((text) => text.length - text.trimStart().length));
  for (const [number, what] of rows) {
    const [, text, file = "", line = 0, functionName] = mentions[number];
    const origin = functionName ? `${functionName} (${file})` : file;
    if (origin !== lastOrigin) items.push(make("li", "origin", make("code", "", origin)));
    lastOrigin = origin;
    const deed = text && PLAIN_DEEDS.includes(what) ? "" : what || (text ? "" : "runs");
    items.push(
      make(
        "li",
        "mention",
        make("code", "line", line ? String(line) : ""),
        text && make("code", "", text.slice(indent)),
        deed && make("span", "what", deed),
      ),
    );
  }
  return items;
}

/**
 * @param {Side} side
 * @param {Mention[]} mentions
 * @param {string} ending
 */
function makeLists(side, mentions, ending) {
  return MENTION_HEADINGS.flatMap(([kind, heading]) => {
    const count = side.counts[kind] ?? 0;
    const rows = side.rows.filter(([mention]) => mentions[mention][0] === kind);
    if (kind === "mutant")
      rows.sort(([first], [second]) => compareMentions(mentions[first], mentions[second]));
    const items = makeItems(rows, mentions);
    if (count > rows.length)
      items.push(make("li", "quiet", `and ${formatNumber(count - rows.length)} more`));
    const title = make("h4", "", `${heading}${ending} (${formatNumber(count)})`);
    return count > 0 ? [title, make("ul", `mentions ${kind}`, ...items)] : [];
  });
}

/**
 * @param {Summary} summary
 * @param {number} test
 * @param {string} role
 */
async function makeExcerpt(summary, test, role) {
  /** @type {Excerpt[] | undefined} */
  const excerpts = await unpackPart("excerpts", summary.excerpts, test);
  const [place, lines, more] = excerpts?.[test % summary.excerpts.inParcel] ?? ["", [], 0];
  return make(
    "div",
    "excerpt",
    make("h3", "", make("div", "quiet", role), makeName(summary.names[test])),
    place && make("code", "quiet", place),
    lines.length > 0 ? make("pre", "", make("code", "", lines.join("\n"))) : "",
    more > 0 ? make("p", "quiet", `and ${formatCount(more, "more line")}`) : "",
  );
}

/**
 * @param {Summary} summary
 * @param {object} pair
 * @param {number[]} pair.tests
 * @param {string[]} pair.roles
 * @param {string} pair.verdict
 * @param {Sides} [pair.sides] unless the page has no room for them
 * @param {Mention[]} [pair.mentions]
 * @param {string} pair.note
 */
async function showPair(summary, { tests, roles, verdict, sides, mentions = [], note }) {
  const names = tests.map((test) => summary.names[test]);
  const excerpts = await Promise.all(
    tests.map((test, index) =>
      makeExcerpt(summary, test, formatSentence(roles[index]).slice(0, -1)),
    ),
  );
  const columns = [sides?.first, sides?.second].map((side, index) => {
    const lists = side ? makeLists(side, mentions, ", alone or differently") : [];
    const heading = make("h3", "", `Only ${roles[index]}`);
    const nothing =
      side && lists.length === 0 ? make("p", "", "Nothing that the other lacks.") : "";
    return make("div", "side", heading, nothing, ...lists);
  });
  const command = ["testkin", "compare", ...summary.options, "--", ...names]
    .map(quoteForShell)
    .join(" ");
  byId("pair-body").replaceChildren(
    make("p", "", verdict),
    make("p", "quiet", sides ? note : "The page has no room for this pair's lines."),
    make("div", "sides", ...excerpts),
    make("div", "sides", ...columns),
    make("div", "both", ...(sides ? makeLists(sides.both, mentions, " that both have") : [])),
    make("p", "quiet", "In a terminal: ", make("code", "", command)),
  );
  find("pair", HTMLDialogElement).showModal();
  byId("pair").scrollTop = 0;
}

/** @param {Check} [check] */
function describeCheck(check) {
  if (!check) return "The first is a candidate, and was not checked on mutants.";
  const [verdict, tried, killed] = check;
  return `The first is ${verdict === "copy" ? "a copy" : verdict}: of ${formatCount(tried, "mutant")} it kills ${formatNumber(killed)}, and so does its keeper.`;
}

/**
 * @param {Summary} summary
 * @param {number} position
 */
async function showFlaggedPair(summary, position) {
  const [test, keeper, cost, confidence, , , check] = summary.flags[position];
  /** @type {Evidence | undefined} */
  const evidence = await unpackPart("evidence", summary.evidence, position);
  const sides = evidence?.pairs[position % summary.evidence.inParcel];
  const caveat = sides?.seesAssertions
    ? "Assertions are only compared by how they are written."
    : "A profile cannot see what a test asserts.";
  await showPair(summary, {
    tests: [test, keeper],
    roles: [check ? "the test to drop" : "the candidate", "its keeper"],
    verdict: `${describeCheck(check)} What it has alone weighs ${cost.toFixed(2)}: that is the cost of dropping it. Confidence is ${confidence}.`,
    sides,
    mentions: evidence?.mentions,
    note: check
      ? "No mutant stands for code that is missing: read the test before you delete it."
      : caveat,
  });
}

/**
 * @param {number[]} numbers
 * @param {Mention[]} mentions
 * @returns {Side}
 */
function makeSide(numbers, mentions) {
  /** @type {Side} */
  const side = { rows: [], counts: {} };
  for (const number of numbers.sort((first, second) =>
    compareMentions(mentions[first], mentions[second]),
  )) {
    const kind = mentions[number][0];
    const count = (side.counts[kind] = (side.counts[kind] ?? 0) + 1);
    if (count <= MOST_MENTIONS) side.rows.push([number, ""]);
  }
  return side;
}

/**
 * @param {Reach} reach
 * @param {number[]} centres
 * @returns {Sides}
 */
function compareReach({ steps, mentions }, centres) {
  const [first, second] = centres.map((centre) => {
    let number = 0;
    return new Set(steps[centre].map((step) => (number += step)));
  });
  const common = [...first].filter(
    (number) => second.has(number) && mentions[number][0] !== "code",
  );
  return {
    first: makeSide(
      [...first].filter((number) => !second.has(number)),
      mentions,
    ),
    second: makeSide(
      [...second].filter((number) => !first.has(number)),
      mentions,
    ),
    both: makeSide(common, mentions),
    seesAssertions: false,
  };
}

/**
 * @param {Summary} summary
 * @param {ScoreMap} map
 * @param {Cell} cell
 */
async function showMappedPair(summary, map, cell) {
  /** @type {Reach | undefined} */
  const reach = hasParcel(map.measure.reach) ? await unpack(map.measure.reach).json() : undefined;
  const centres = [map.order[cell.row], map.order[cell.column]];
  await showPair(summary, {
    tests: centres.map((centre) => summary.atlas.centres[centre][0]),
    roles: ["the row's test", "the column's test"],
    verdict: `${describeScore(map, cell)}.`,
    sides: reach && compareReach(reach, centres),
    mentions: reach?.mentions,
    note: map.measure.isCriterion
      ? `This shows only what the criterion compares: ${map.measure.group.toLowerCase()}.`
      : "This shows what they reach, and not how often, by which branches or with which values.",
  });
}
