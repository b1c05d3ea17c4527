// Draws a map on a canvas: from the left its dendrogram, its cells, its box plots and its names.
// On a phone the last two have no room, and the readout tells them.

const MAP_GAP = 14;
const MAP_TOP = 24;
const MAP_FOOT = 48;
const LONGEST_MAP_SIDE = 620;
const NARROWEST_FULL_MAP = 600;
const NAME_HEIGHT = 12;

/**
 * The row that holds a place, which counts tests.
 * @param {ScoreMap} map
 * @param {number} place
 */
function rowAt(map, place) {
  let low = 0;
  for (let high = map.order.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (map.starts[middle] <= place) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Red, green, blue and opacity for each score.
 * @param {number} least
 */
function makePalette(least) {
  const stops = themeColour("ramp")
    .split(" ")
    .map((colour) => [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16)));
  const palette = new Uint8ClampedArray(4 * 101).fill(255);
  for (let score = 0; score <= 100; score++) {
    const place = (Math.max(score - least, 0) / (100 - least)) * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    const blend = stops[below].map(
      (level, channel) => level + (stops[below + 1][channel] - level) * (place - below),
    );
    palette.set(blend, 4 * score);
  }
  return palette;
}

class MapPainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {ScoreMap} map
   * @param {View} view
   */
  constructor(canvas, map, view) {
    const width = Math.max(byId("map-frame").clientWidth, 10 * MAP_GAP);
    this.isNarrow = width < NARROWEST_FULL_MAP;
    this.map = map;
    this.view = view;
    this.width = width;
    this.left = Math.round(width / (this.isNarrow ? 6 : 9));
    this.side = this.isNarrow
      ? width - this.left - 1
      : Math.round(Math.min(width * 0.56, LONGEST_MAP_SIDE));
    this.pixels = Math.round(this.side * devicePixelRatio);
    this.firstRow = rowAt(map, view.top);
    this.endRow = rowAt(map, view.top + view.span) + 1;
    this.hasNames = (this.endRow - this.firstRow) * NAME_HEIGHT <= this.side;
    this.boxesLeft = this.left + this.side + MAP_GAP;
    this.boxesWidth = (width - this.boxesLeft - MAP_GAP) * (this.hasNames ? 0.3 : 1);
    this.bottom = MAP_TOP + this.side;
    this.canvas = canvas;
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("this browser cannot draw the map");
    this.context = context;
    /** @type {ImageData | undefined} */
    this.picture = undefined;
  }

  /** @param {number} place */
  xOf(place) {
    return this.left + ((place - this.view.left) * this.side) / this.view.span;
  }

  /** @param {number} place */
  yOf(place) {
    return MAP_TOP + ((place - this.view.top) * this.side) / this.view.span;
  }

  /**
   * As shares of the square's side, from its corner.
   * @param {MouseEvent} event
   */
  pointOf(event) {
    return {
      across: (event.offsetX - this.left) / this.side,
      down: (event.offsetY - MAP_TOP) / this.side,
    };
  }

  /**
   * The first and the last row under each of some pixels.
   * @param {number} start
   * @param {number} pixels
   */
  rowsOfPixels(start, pixels) {
    const step = this.view.span / pixels;
    const inside = step / 1000;
    return Array.from({ length: pixels }, (_, pixel) => [
      rowAt(this.map, start + pixel * step + inside),
      rowAt(this.map, start + (pixel + 1) * step - inside),
    ]);
  }

  /**
   * The pair whose score a pixel shows: the highest of those that share it. Beside the square, it
   * is the row's own cell.
   * @param {MouseEvent} event
   */
  cellUnder(event) {
    const frame = this.canvas.getBoundingClientRect();
    const pixelOf = (/** @type {number} */ place, /** @type {number} */ start) =>
      Math.floor((Math.floor(place) - Math.round(start)) * devicePixelRatio);
    const rows = this.rowsOfPixels(this.view.top, this.pixels)[
      pixelOf(event.clientY, frame.top + MAP_TOP)
    ];
    if (!rows) return undefined;
    const columns = this.rowsOfPixels(this.view.left, this.pixels)[
      pixelOf(event.clientX, frame.left + this.left)
    ];
    const scoreOf = (/** @type {Cell} */ { row, column }) =>
      this.map.cells[row * this.map.order.length + column];
    let best = { row: rows[0], column: (columns ?? rows)[0] };
    for (let row = rows[0]; columns && row <= rows[1]; row++) {
      for (let column = columns[0]; column <= columns[1]; column++)
        if (scoreOf({ row, column }) > scoreOf(best)) best = { row, column };
    }
    return best;
  }

  /** @param {Uint8ClampedArray} palette */
  paintCells(palette) {
    const { pixels } = this;
    const image = new ImageData(pixels, pixels);
    const dots = new Uint32Array(image.data.buffer);
    const colours = new Uint32Array(palette.buffer);
    const columns = this.rowsOfPixels(this.view.left, pixels);
    const [firstColumn, lastColumn] = [columns[0][0], columns[pixels - 1][1]];
    const { cells, order } = this.map;
    const highest = new Uint8Array(order.length);
    this.rowsOfPixels(this.view.top, pixels).forEach(([firstRow, lastRow], line) => {
      highest.fill(0);
      for (let row = firstRow; row <= lastRow; row++) {
        for (let column = firstColumn; column <= lastColumn; column++)
          highest[column] = Math.max(highest[column], cells[row * order.length + column]);
      }
      for (let pixel = 0; pixel < pixels; pixel++) {
        let score = 0;
        for (let column = columns[pixel][0]; column <= columns[pixel][1]; column++)
          score = Math.max(score, highest[column]);
        dots[line * pixels + pixel] = colours[score];
      }
    });
    this.context.putImageData(image, this.left * devicePixelRatio, MAP_TOP * devicePixelRatio);
    this.context.strokeStyle = themeColour("rule");
    this.context.strokeRect(this.left - 0.5, MAP_TOP - 0.5, this.side + 1, this.side + 1);
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   */
  label(text, x, y, align) {
    Object.assign(this.context, { textAlign: align, fillStyle: themeColour("quiet") });
    this.context.fillText(text, x, y);
  }

  /** @param {() => void} paint */
  besideRows(paint) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(0, MAP_TOP, this.width, this.side);
    this.context.clip();
    paint();
    this.context.restore();
  }

  paintTree() {
    const { context, map } = this;
    const right = this.left - MAP_GAP / 2;
    const top = Math.max(map.joints.at(-1)?.[4] ?? 0, 0.01);
    const xOfHeight = (/** @type {number} */ height) => right - ((right - 1) * height) / top;
    const yOfPlace = (/** @type {number} */ place) => {
      const row = Math.floor(place);
      return this.yOf(map.starts[row] + (place - row) * (map.starts[row + 1] - map.starts[row]));
    };
    this.besideRows(() => {
      context.beginPath();
      for (const [place, foot, otherPlace, otherFoot, height] of map.joints) {
        context.moveTo(xOfHeight(foot), yOfPlace(place));
        context.lineTo(xOfHeight(height), yOfPlace(place));
        context.lineTo(xOfHeight(height), yOfPlace(otherPlace));
        context.lineTo(xOfHeight(otherFoot), yOfPlace(otherPlace));
      }
      Object.assign(context, {
        strokeStyle: themeColour("quiet"),
        lineWidth: this.hasNames ? 1 : 0.6,
      });
      context.stroke();
    });
    this.label(top.toFixed(2), 0, this.bottom + MAP_GAP, "left");
    this.label("0", right, this.bottom + MAP_GAP, "right");
    this.label("distance", right / 2, this.bottom + 2 * MAP_GAP, "center");
  }

  /** @param {number} score */
  xOfScore(score) {
    return this.boxesLeft + (this.boxesWidth * (score - this.map.least)) / (100 - this.map.least);
  }

  /**
   * @param {string} colour
   * @param {number} from the position of a mark in a box
   * @param {number} to
   * @param {number} thickness as a share of the row, where rows are high enough to stand apart
   */
  paintBars(colour, from, to, thickness) {
    const { context, map } = this;
    context.beginPath();
    for (let row = this.firstRow; row < this.endRow; row++) {
      const box = map.boxes[row];
      const [top, bottom] = [this.yOf(map.starts[row]), this.yOf(map.starts[row + 1])];
      const height = this.hasNames ? Math.max(thickness * (bottom - top), 1) : bottom - top;
      const [start, end] = [this.xOfScore(box[from]) - 1, this.xOfScore(box[to]) + 1];
      if (box[0] > 0) context.rect(start, (top + bottom - height) / 2, end - start, height);
    }
    context.fillStyle = themeColour(colour);
    context.fill();
  }

  paintBoxes() {
    this.besideRows(() => {
      this.paintBars(this.hasNames ? "quiet" : "whisker", 1, 5, 0);
      this.paintBars("box", 2, 4, 0.7);
      this.paintBars("ink", 3, 3, 0.7);
    });
    const { least } = this.map;
    this.context.fillStyle = themeColour("rule");
    this.context.fillRect(this.boxesLeft, this.bottom, this.boxesWidth, 1);
    this.label(formatScore(least), this.boxesLeft, this.bottom + MAP_GAP, "left");
    this.label(formatScore(100), this.xOfScore(100), this.bottom + MAP_GAP, "right");
    this.label(
      this.hasNames ? "score" : "range, quartiles (shaded) and median (line)",
      this.boxesLeft,
      this.bottom + 2 * MAP_GAP,
      "left",
    );
  }

  paintNames() {
    const { context, map } = this;
    const left = this.boxesLeft + this.boxesWidth + MAP_GAP;
    this.besideRows(() => {
      Object.assign(context, {
        font: "11px ui-monospace, monospace",
        textAlign: "left",
        fillStyle: themeColour("ink"),
      });
      const room = Math.floor((this.width - left) / context.measureText("m").width);
      for (let row = this.firstRow, last = -Infinity; row < this.endRow; row++) {
        const middle =
          (Math.max(this.yOf(map.starts[row]), MAP_TOP) +
            Math.min(this.yOf(map.starts[row + 1]), this.bottom)) /
          2;
        if (middle - last < NAME_HEIGHT - 1) continue;
        const letters = [...describeRow(map, row)];
        context.fillText(
          (letters.length > room ? ["…", ...letters.slice(1 - room)] : letters).join(""),
          left,
          middle,
        );
        last = middle;
      }
    });
  }

  /** @param {Uint8ClampedArray} palette */
  paintKey(palette) {
    const { least } = this.map;
    const width = this.side / 2;
    const left = this.left + width / 2;
    const step = width / (101 - least);
    for (let score = least; score <= 100; score++) {
      this.context.fillStyle = `rgb(${palette.slice(4 * score, 4 * score + 3).join(" ")})`;
      this.context.fillRect(left + step * (score - least), this.bottom + MAP_GAP - 5, step + 1, 10);
    }
    this.label(formatScore(least), left - 6, this.bottom + MAP_GAP, "right");
    this.label(formatScore(100), left + width + 6, this.bottom + MAP_GAP, "left");
    this.label("score", left + width / 2, this.bottom + 2 * MAP_GAP, "center");
  }

  paint() {
    const { canvas, context, map, view } = this;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = (this.bottom + MAP_FOOT) * devicePixelRatio;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
    const palette = makePalette(map.least);
    this.paintCells(palette);
    this.paintTree();
    this.paintKey(palette);
    const all = map.starts[map.order.length];
    const shown =
      view.span < all
        ? `${formatNumber(Math.round(view.span))} of ${formatNumber(all)} tests`
        : formatCount(all, "test");
    this.label("Clusters", 0, MAP_TOP / 2, "left");
    this.label(`${shown}, in cluster order`, this.left, MAP_TOP / 2, "left");
    if (!this.isNarrow) {
      this.label("Each test's scores", this.boxesLeft, MAP_TOP / 2, "left");
      this.paintBoxes();
      if (this.hasNames) this.paintNames();
    }
    this.picture = context.getImageData(0, 0, canvas.width, canvas.height);
  }

  /** @param {Cell} [cell] */
  mark(cell) {
    const { context, map } = this;
    if (this.picture) context.putImageData(this.picture, 0, 0);
    if (!cell) return;
    const [top, bottom] = [this.yOf(map.starts[cell.row]), this.yOf(map.starts[cell.row + 1])];
    const [left, right] = [cell.column, cell.column + 1].map((column) =>
      clamp(this.xOf(map.starts[column]), this.left, this.left + this.side),
    );
    this.besideRows(() => {
      context.strokeStyle = themeColour("second");
      context.strokeRect(
        this.left,
        top,
        this.boxesLeft + this.boxesWidth - this.left,
        bottom - top,
      );
      context.strokeRect(left, MAP_TOP, right - left, this.side);
    });
  }
}
