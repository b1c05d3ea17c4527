// The dialog that shows what each of two tests has alone.

const MOST_MENTIONS = 200;

/** @type {[MentionKind, string][]} */
const MENTION_HEADINGS = [
  ["assertion", "Assertions"],
  ["endpoint", "Endpoints"],
  ["code", "Code"],
  ["call", "Calls"],
];

/** What a row's presence tells already. */
const PLAIN_DEEDS = ["runs", "is called", "is requested"];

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
    const items = makeItems(rows, mentions);
    if (count > rows.length)
      items.push(make("li", "quiet", `and ${formatNumber(count - rows.length)} more`));
    return count > 0
      ? [
          make("h4", "", `${heading}${ending} (${formatNumber(count)})`),
          make("ul", "mentions", ...items),
        ]
      : [];
  });
}

/**
 * @param {Summary} summary
 * @param {object} pair
 * @param {string[]} pair.names
 * @param {string[]} pair.roles
 * @param {string} pair.verdict
 * @param {Sides} [pair.sides] unless the page has no room for them
 * @param {Mention[]} [pair.mentions]
 * @param {string} pair.note
 */
function showPair(summary, { names, roles, verdict, sides, mentions = [], note }) {
  const columns = [sides?.first, sides?.second].map((side, index) => {
    const lists = side ? makeLists(side, mentions, ", alone or differently") : [];
    const heading = make("h3", "", make("div", "quiet", roles[index]), makeName(names[index]));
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
    make("div", "sides", ...columns),
    make("div", "both", ...(sides ? makeLists(sides.both, mentions, " that both have") : [])),
    make("p", "quiet", "For all of it: ", make("code", "", command)),
  );
  find("pair", HTMLDialogElement).showModal();
  byId("pair").scrollTop = 0;
}

/** @param {Check} [check] */
function describeCheck(check) {
  if (!check) return "It is a candidate, and was not checked on mutants.";
  const [verdict, tried, killed] = check;
  return `It is ${verdict === "copy" ? "a copy" : verdict}: of ${formatCount(tried, "mutant")} it kills ${formatNumber(killed)}, and so does its keeper.`;
}

/**
 * @param {Summary} summary
 * @param {number} position
 */
async function showFlaggedPair(summary, position) {
  const [test, keeper, cost, confidence, , , check] = summary.flags[position];
  const { count, inParcel } = summary.evidence;
  /** @type {Evidence | undefined} */
  const evidence =
    position < count
      ? await unpack(`evidence-${Math.floor(position / inParcel)}`).json()
      : undefined;
  const sides = evidence?.pairs[position % inParcel];
  const caveat = sides?.seesAssertions
    ? "Assertions are only compared by how they are written."
    : "A profile cannot see what a test asserts.";
  showPair(summary, {
    names: [summary.names[test], summary.names[keeper]],
    roles: [check ? "Only the test to drop" : "Only the candidate", "Only its keeper"],
    verdict: `What the first has alone weighs ${cost.toFixed(2)}: that is the cost of dropping it. Confidence is ${confidence}. ${describeCheck(check)}`,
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
  const order = new Intl.Collator("en", { numeric: true });
  const label = (/** @type {number} */ number) => {
    const [, text, file, line] = mentions[number];
    return file ? `${file} ${line}` : text;
  };
  /** @type {Side} */
  const side = { rows: [], counts: {} };
  for (const number of numbers.sort((first, second) =>
    order.compare(label(first), label(second)),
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
  const reach = summary.atlas.hasReach ? await unpack("reach").json() : undefined;
  showPair(summary, {
    names: [map.names[cell.row], map.names[cell.column]],
    roles: ["Only the row's test", "Only the column's test"],
    verdict: `${describeScore(map, cell)}.`,
    sides: reach && compareReach(reach, [map.order[cell.row], map.order[cell.column]]),
    mentions: reach?.mentions,
    note: "This shows what they reach, and not how often, by which branches or with which values.",
  });
}
