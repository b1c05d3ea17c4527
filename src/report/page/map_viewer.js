// Choosing a map, and moving over it by pointer and by keyboard.

const FEWEST_TESTS_IN_VIEW = 8;
const ZOOM_STEP = 2;

/**
 * @param {ScoreMap} map
 * @param {number} row
 */
function describeRow(map, row) {
  const others = map.starts[row + 1] - map.starts[row] - 1;
  return others > 0 ? `${map.names[row]} +${others}` : map.names[row];
}

/**
 * @param {ScoreMap} map
 * @param {Cell} cell
 */
function describeScore(map, { row, column }) {
  const score = map.cells[row * map.order.length + column];
  const { name, isCriterion } = map.measure;
  if (row === column && map.starts[row + 1] - map.starts[row] > 1)
    return `Mean score ${formatScore(score)} within the cluster, by ${name}`;
  return isCriterion && score === 0
    ? `${name} does not hold`
    : `Score ${formatScore(score)} by ${name}`;
}

/**
 * @param {Atlas} atlas
 * @param {ScoreMap} map
 */
function describeMeasure(atlas, map) {
  const { group, meaning, isCriterion, isSymmetric } = map.measure;
  const sentences = isCriterion
    ? [
        `${group}: this criterion holds if ${meaning}.`,
        "The score is the least over the two tests' paths.",
      ]
    : [`Tests are compared by ${meaning}.`, "A score of 1 means that this cannot tell them apart."];
  if (isCriterion && map.boxes.every(([count]) => count === 0))
    sentences.push("It holds for no pair.");
  else if (!isSymmetric)
    sentences.push("It is not symmetric: the row is the first test, and the column the second.");
  if (atlas.centres.length < map.starts[map.order.length])
    sentences.push(
      `The tests are drawn as ${formatCount(atlas.centres.length, "cluster")}, each as wide as its number of tests`,
      `and scored by the one at its centre. Every test is within a Jaccard distance of ${formatScore(Math.ceil(100 * atlas.radius))} of that one.`,
    );
  return sentences.join(" ");
}

class MapViewer {
  /**
   * @param {Summary} summary
   * @param {ScoreMap} map
   */
  constructor(summary, map) {
    this.summary = summary;
    this.atlas = summary.atlas;
    /** Which of the tests that match the search is shown. */
    this.match = 0;
    this.map = map;
    this.canvas = find("map", HTMLCanvasElement);
    this.all = map.starts[map.order.length];
    /** @type {View} */
    this.view = { left: 0, top: 0, span: this.all };
    this.painter = new MapPainter(this.canvas, map, this.view);
    /** @type {Cell | undefined} */
    this.cell = undefined;
    this.dragged = 0;
  }

  start() {
    const { canvas } = this;
    this.offerMeasures();
    byId("zoom-in").addEventListener("click", () => this.zoomOnCell(1 / ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.zoomOnCell(ZOOM_STEP));
    byId("zoom-all").addEventListener("click", () => this.zoomOnCell(Infinity));
    byId("find").addEventListener("input", () => this.findTest(0));
    byId("find").addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.findTest(this.match + 1);
    });
    canvas.addEventListener("pointerdown", () => (this.dragged = 0));
    canvas.addEventListener("pointermove", (event) => this.follow(event));
    canvas.addEventListener("pointerleave", () => this.point(undefined));
    canvas.addEventListener("blur", () => byId("readout").replaceChildren());
    canvas.addEventListener("click", (event) => this.click(event));
    canvas.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.press(event));
    addEventListener("resize", () => this.show(this.view));
    document.addEventListener("themechange", () => this.show(this.view));
    this.choose(this.map);
  }

  offerMeasures() {
    const choice = find("measure", HTMLSelectElement);
    this.atlas.measures.forEach(({ group, name, isCriterion }, number) => {
      if (this.atlas.measures[number - 1]?.group !== group)
        choice.append(Object.assign(make("optgroup", ""), { label: group }));
      choice.lastElementChild?.append(
        new Option(isCriterion ? `${name}: ${group.toLowerCase()}` : name, String(number)),
      );
    });
    choice.selectedIndex = this.atlas.measures.indexOf(this.map.measure);
    choice.addEventListener("change", async () => {
      const number = choice.selectedIndex;
      const map = await openMap(this.summary, number);
      if (number === choice.selectedIndex) this.choose(map);
    });
  }

  /** @param {ScoreMap} map */
  choose(map) {
    this.map = map;
    this.cell = undefined;
    byId("meaning").textContent = describeMeasure(this.atlas, map);
    this.findTest(this.match);
  }

  /** @param {View} view */
  show({ left, top, span }) {
    this.view = {
      left: clamp(left, 0, this.all - span),
      top: clamp(top, 0, this.all - span),
      span,
    };
    this.painter = new MapPainter(this.canvas, this.map, this.view);
    this.painter.paint();
    this.point(this.cell);
  }

  /**
   * @param {number} factor
   * @param {{across: number, down: number}} point that stays where it is
   */
  zoom(factor, { across, down }) {
    const { left, top, span } = this.view;
    const wanted = clamp(span * factor, Math.min(FEWEST_TESTS_IN_VIEW, this.all), this.all);
    this.show({
      left: left + across * (span - wanted),
      top: top + down * (span - wanted),
      span: wanted,
    });
  }

  /** @param {number} row */
  middleOf(row) {
    return (this.map.starts[row] + this.map.starts[row + 1]) / 2;
  }

  /** @param {number} factor */
  zoomOnCell(factor) {
    const { left, top, span } = this.view;
    this.zoom(factor, {
      across: this.cell ? (this.middleOf(this.cell.column) - left) / span : 0.5,
      down: this.cell ? (this.middleOf(this.cell.row) - top) / span : 0.5,
    });
  }

  /** @param {number} match */
  findTest(match) {
    const { names } = this.summary;
    const wanted = find("find", HTMLInputElement).value.trim().toLowerCase();
    const tests = [...names.keys()].filter(
      (test) => wanted && names[test].toLowerCase().includes(wanted),
    );
    this.match = match % Math.max(tests.length, 1);
    const test = tests[this.match];
    const row = this.map.order.indexOf(this.atlas.centreOf[test]);
    this.cell = row >= 0 ? { row, column: row } : undefined;
    const size = row >= 0 ? this.map.starts[row + 1] - this.map.starts[row] : this.all;
    const span = Math.min(this.all, Math.max(2 * size, 5 * FEWEST_TESTS_IN_VIEW));
    const start = row >= 0 ? this.middleOf(row) - span / 2 : 0;
    this.show({ left: start, top: start, span });
    if (row >= 0)
      byId("readout").append(
        make(
          "div",
          "quiet",
          `Match ${this.match + 1} of ${formatNumber(tests.length)}: `,
          makeName(names[test]),
        ),
      );
    else if (wanted) this.tell(["No test has that name."], 0, 0);
  }

  /**
   * Beside a point of the canvas, on the side that has more room.
   * @param {(Node | string)[]} lines
   * @param {number} x
   * @param {number} y
   */
  tell(lines, x, y) {
    const readout = fill(
      byId("readout"),
      lines.map((line) => make("div", "", line)),
    );
    const { clientWidth, clientHeight } = this.canvas;
    readout.style.left = `${clamp(x + MAP_GAP, 0, clientWidth - readout.offsetWidth)}px`;
    readout.style.top = `${y < clientHeight / 2 ? y + 2 * MAP_GAP : y - 2 * MAP_GAP - readout.offsetHeight}px`;
  }

  /** @param {Cell | undefined} cell */
  point(cell) {
    const { map, painter } = this;
    this.cell = cell;
    painter.mark(cell);
    if (!cell) {
      byId("readout").replaceChildren();
      return;
    }
    const [count, least, lower, median, upper, most] = map.boxes[cell.row];
    const range = `${formatScore(least)} to ${formatScore(most)}, quartiles ${formatScore(lower)} and ${formatScore(upper)}, median ${formatScore(median)}`;
    const rows = cell.row === cell.column ? [cell.row] : [cell.row, cell.column];
    const lines = [
      make("strong", "", describeScore(map, cell)),
      ...rows.map((row) => makeName(describeRow(map, row))),
      make(
        "small",
        "quiet",
        count > 0
          ? `The row's ${formatCount(count, "score")}: ${range}`
          : "The row has no score with any other test.",
      ),
    ];
    this.tell(
      lines,
      painter.xOf(this.middleOf(cell.column)),
      clamp(painter.yOf(this.middleOf(cell.row)), 0, painter.bottom),
    );
  }

  /** @param {PointerEvent} event */
  follow(event) {
    if (event.buttons !== 1) {
      this.point(this.painter.cellUnder(event));
      return;
    }
    const { left, top, span } = this.view;
    const testsInPixel = span / this.painter.side;
    this.dragged += Math.hypot(event.movementX, event.movementY);
    this.cell = undefined;
    this.show({
      left: left - event.movementX * testsInPixel,
      top: top - event.movementY * testsInPixel,
      span,
    });
  }

  /** @param {MouseEvent} event */
  click(event) {
    const tremor = 4;
    if (this.dragged > tremor) return;
    this.point(this.painter.cellUnder(event));
    this.compare();
  }

  compare() {
    if (this.cell && this.cell.row !== this.cell.column)
      showMappedPair(this.summary, this.map, this.cell);
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    const pixelsForStep = 150;
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { across, down } = this.painter.pointOf(event);
    this.zoom(ZOOM_STEP ** (event.deltaY / pixelsForStep), {
      across: clamp(across, 0, 1),
      down: clamp(down, 0, 1),
    });
  }

  /**
   * @param {number} rows
   * @param {number} columns
   */
  step(rows, columns) {
    const { left, top, span } = this.view;
    const last = this.map.order.length - 1;
    const cell = this.cell
      ? {
          row: clamp(this.cell.row + rows, 0, last),
          column: clamp(this.cell.column + columns, 0, last),
        }
      : { row: rowAt(this.map, top), column: rowAt(this.map, left) };
    const reveal = (/** @type {number} */ start, /** @type {number} */ row) =>
      clamp(start, this.map.starts[row + 1] - span, this.map.starts[row]);
    this.cell = cell;
    this.show({ left: reveal(left, cell.column), top: reveal(top, cell.row), span });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const length = event.shiftKey
      ? Math.ceil((this.painter.endRow - this.painter.firstRow) / 10)
      : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.step(-length, 0),
      ArrowDown: () => this.step(length, 0),
      ArrowLeft: () => this.step(0, -length),
      ArrowRight: () => this.step(0, length),
      "+": () => this.zoomOnCell(1 / ZOOM_STEP),
      "=": () => this.zoomOnCell(1 / ZOOM_STEP),
      "-": () => this.zoomOnCell(ZOOM_STEP),
      0: () => this.zoomOnCell(Infinity),
      Enter: () => this.compare(),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
