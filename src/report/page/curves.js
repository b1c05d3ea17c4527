// Coverage as the suite runs, in the suggested order and in the recorded one.

/** @typedef {{isTimed: boolean, of: (point: CurvePoint) => number, spell: (amount: number) => string}} Scale */

const CHART = { left: 48, top: 12, width: 640, height: 272 };

/**
 * @param {Summary} summary
 * @returns {Scale}
 */
function scaleOfCurves(summary) {
  return totalSeconds(summary) > 0
    ? { isTimed: true, of: (point) => point[1], spell: formatSeconds }
    : {
        isTimed: false,
        of: (point) => point[0],
        spell: (tests) => formatCount(Math.round(tests), "test"),
      };
}

/**
 * @param {CurvePoint[]} curve
 * @param {number} share
 * @param {Scale} scale
 */
function spentToReach(curve, share, scale) {
  const point = curve.find(([, , covered]) => covered >= share);
  return point && scale.of(point);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function drawShape(tag, attributes, text = "") {
  const chart = find("curves", SVGSVGElement);
  const shape = document.createElementNS(chart.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.textContent = text;
  chart.append(shape);
}

/**
 * @param {number} end
 * @param {Scale} scale
 */
function drawGrid(end, scale) {
  const { left, top, width, height } = CHART;
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const level = top + height * (1 - share);
    const spent = scale.isTimed ? end * share : Math.round(end * share);
    drawShape("path", { class: "grid", d: `M${left} ${level}h${width}` });
    drawShape("text", { x: left - 8, y: level + 4, "text-anchor": "end" }, formatShare(share, 1));
    drawShape(
      "text",
      { x: left + (width * spent) / end, y: top + height + 22, "text-anchor": "middle" },
      scale.spell(spent),
    );
  }
}

/**
 * A test's coverage counts once it has ended, so the line goes in steps.
 * @param {string} name
 * @param {CurvePoint[]} curve
 * @param {(point: CurvePoint) => number} shareSpent
 */
function drawCurve(name, curve, shareSpent) {
  const points = curve.flatMap((point, index) =>
    [curve[Math.max(index - 1, 0)], point].map(
      ([, , covered]) =>
        `${CHART.left + CHART.width * shareSpent(point)},${CHART.top + CHART.height * (1 - covered)}`,
    ),
  );
  drawShape("polyline", { class: name, points: points.join(" ") });
}

/** @param {Summary} summary */
function showCurves(summary) {
  const { suggested, recorded, untimed } = summary.curves;
  const scale = scaleOfCurves(summary);
  const end = scale.of(suggested[suggested.length - 1]);
  byId("order-title").textContent =
    `Coverage against ${scale.isTimed ? "time" : "the number of tests"}`;
  byId("order-note").append(
    "The suggested order is that of ",
    make("code", "", scale.isTimed ? "testkin order --per-second" : "testkin order"),
    ". It puts failing and pinned tests first, and also weighs counts and compared values.",
    scale.isTimed && untimed > 0
      ? ` The median time stands in for ${formatCount(untimed, "test")} without one.`
      : "",
  );
  drawGrid(end, scale);
  drawCurve("recorded", recorded, (point) => scale.of(point) / end);
  drawCurve("suggested", suggested, (point) => scale.of(point) / end);
  const rows = [0.5, 0.8, 0.9, 0.95, 0.99, 1].map((share) => {
    const cells = [suggested, recorded].map((curve) => {
      const spent = spentToReach(curve, share, scale);
      return make("td", "number", spent === undefined ? "never" : scale.spell(spent));
    });
    return make("tr", "", make("th", "", formatShare(share, 1)), ...cells);
  });
  fill(byId("milestones"), rows);
}
