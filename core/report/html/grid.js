// Grids of cells on a canvas. A cell is a number in the palette that came with the page.

const data = JSON.parse(document.getElementById("data").textContent);
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// Text only ever enters the page through textContent.
function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = className;
  return child;
}

function reveal(id) {
  byId(id).hidden = document.querySelector(`nav a[href="#${id}"]`).hidden = false;
}

function paintOf(number) {
  const [dark, darkInk, light, lightInk, mark] = data.palette[number];
  return darkScheme.matches ? {color: dark, ink: darkInk, mark} : {color: light, ink: lightInk, mark};
}

const markTiles = new Map();

function markTile({ink, mark}) {
  if (!markTiles.has(ink + mark)) {
    const tile = document.createElement("canvas");
    const side = (tile.width = tile.height = Math.sqrt(mark.length));
    const context = tile.getContext("2d");
    context.fillStyle = ink + "50";
    [...mark].forEach((bit, i) => bit === "1" && context.fillRect(i % side, Math.floor(i / side), 1, 1));
    markTiles.set(ink + mark, context.createPattern(tile, "repeat"));
  }
  return markTiles.get(ink + mark);
}

class Grid {
  static ThinnestSide = 24;
  static LargestCell = 160;
  static SmallestMarkedCell = 5;
  static SmallestLabelledCell = 44;

  constructor(canvas) {
    this.canvas = canvas;
    this.rows = this.columns = 0;
    this.outlined = [];
    this.cursor = -1;
    this.zoom = 1;
    // The place in the grid, from 0 to 1, that is in the middle of the canvas.
    this.centre = [0.5, 0.5];
    this.onChange = () => {};
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  // paintAt and labelAt take the number of a cell, counted along the rows.
  show({rows, columns}, paintAt, labelAt = () => "") {
    if (rows !== this.rows || columns !== this.columns)
      [this.zoom, this.centre, this.cursor] = [1, [0.5, 0.5], -1];
    Object.assign(this, {rows, columns, paintAt, labelAt});
    this.draw();
  }

  // For each of x and y: the canvas's length, the cells along it, a cell's size, and where they start.
  axes() {
    const lengths = [this.canvas.clientWidth, this.canvas.clientHeight];
    const counts = [this.columns, this.rows];
    const square = this.zoom * Math.min(lengths[0] / counts[0], lengths[1] / counts[1]);
    return lengths.map((length, axis) => {
      const count = counts[axis];
      const size = Math.max(square, Math.min(Grid.ThinnestSide, length) / count);
      const half = Math.min(0.5, length / (2 * size * count));
      this.centre[axis] = clamp(this.centre[axis], half, 1 - half);
      return {length, count, size, start: length / 2 - this.centre[axis] * size * count};
    });
  }

  draw() {
    const {canvas} = this;
    if (this.rows === 0 || canvas.clientWidth === 0) return;
    const [x, y] = this.axes();
    const ratio = devicePixelRatio;
    canvas.width = Math.round(x.length * ratio);
    canvas.height = Math.round(y.length * ratio);
    const context = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const edge = (axis, cell) => Math.round((axis.start + cell * axis.size) * ratio);
    const boxOf = (cell) => {
      const [column, row] = [cell % this.columns, Math.floor(cell / this.columns)];
      const [left, top] = [edge(x, column), edge(y, row)];
      return [left, top, Math.max(1, edge(x, column + 1) - left), Math.max(1, edge(y, row + 1) - top)];
    };
    const first = (axis) => Math.max(0, Math.floor(-axis.start / axis.size));
    const end = (axis) => Math.min(axis.count, Math.ceil((axis.length - axis.start) / axis.size));
    context.font = `${clamp(x.size / 7.5, 9, 14) * ratio}px ${style.getPropertyValue("--fixed")}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (let row = first(y); row < end(y); ++row) {
      for (let column = first(x); column < end(x); ++column) {
        const cell = row * this.columns + column;
        const paint = paintOf(this.paintAt(cell));
        const box = boxOf(cell);
        context.fillStyle = paint.color;
        context.fillRect(...box);
        if (paint.mark && Math.min(x.size, y.size) >= Grid.SmallestMarkedCell) {
          context.fillStyle = markTile(paint);
          context.fillRect(...box);
        }
        if (x.size >= Grid.SmallestLabelledCell) {
          context.fillStyle = paint.ink;
          context.fillText(this.labelAt(cell), box[0] + box[2] / 2, box[1] + box[3] / 2, box[2] - 4);
        }
      }
    }
    context.strokeStyle = style.getPropertyValue("--line");
    context.strokeRect(edge(x, 0), edge(y, 0), edge(x, x.count) - edge(x, 0), edge(y, y.count) - edge(y, 0));
    const outline = (cells, color, width) => {
      context.strokeStyle = style.getPropertyValue(color);
      context.lineWidth = width * ratio;
      for (const cell of cells) context.strokeRect(...boxOf(cell));
    };
    const cursor = this.cursor < 0 ? [] : [this.cursor];
    outline(this.outlined, "--cursor", 1.5);
    outline(cursor, "--card", 4);
    outline(cursor, "--accent", 2);
    canvas.dataset.zoom = this.zoom;
  }

  // The point, in the canvas's pixels, stays where it is.
  zoomBy(factor, point = this.pointOfCursor()) {
    const before = this.axes();
    const most = Math.max(1, (this.zoom * Grid.LargestCell) / Math.min(before[0].size, before[1].size));
    this.zoom = clamp(this.zoom * factor, 1, most);
    this.axes().forEach((axis, i) => {
      const share = (point[i] - before[i].start) / (before[i].size * axis.count);
      this.centre[i] = share + (axis.length / 2 - point[i]) / (axis.size * axis.count);
    });
    this.draw();
  }

  pointOfCursor() {
    const at = [this.cursor % this.columns, Math.floor(this.cursor / this.columns)];
    return this.axes().map((axis, i) =>
      this.cursor < 0 ? axis.length / 2 : axis.start + (at[i] + 0.5) * axis.size);
  }

  moveCursor(cell) {
    this.cursor = cell;
    this.draw();
    this.onChange();
  }

  stepCursor(across, down) {
    const from = Math.max(0, this.cursor);
    const column = clamp((from % this.columns) + across, 0, this.columns - 1);
    this.cursor = clamp(Math.floor(from / this.columns) + down, 0, this.rows - 1) * this.columns + column;
    const point = this.pointOfCursor();
    this.axes().forEach((axis, i) => {
      const inView = clamp(point[i], axis.size / 2, axis.length - axis.size / 2);
      this.centre[i] += (point[i] - inView) / (axis.size * axis.count);
    });
    this.moveCursor(this.cursor);
  }

  // The wheel zooms only while the grid has the focus, so that the page still scrolls past it.
  listen(onChange) {
    const {canvas} = this;
    this.onChange = onChange;
    const point = (event) => {
      const axes = this.axes();
      const at = [event.offsetX, event.offsetY].map((p, i) => Math.floor((p - axes[i].start) / axes[i].size));
      if (at.every((cell, i) => cell >= 0 && cell < axes[i].count)) this.moveCursor(at[1] * this.columns + at[0]);
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      point(event);
    };
    canvas.onpointermove = (event) => {
      if (event.buttons === 0) return point(event);
      const moved = [event.movementX, event.movementY];
      this.axes().forEach((axis, i) => (this.centre[i] -= moved[i] / (axis.size * axis.count)));
      this.draw();
    };
    canvas.addEventListener("wheel", (event) => {
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, [event.offsetX, event.offsetY]);
    }, {passive: false});
    onKeys(canvas, {
      ArrowLeft: () => this.stepCursor(-1, 0),
      ArrowRight: () => this.stepCursor(1, 0),
      ArrowUp: () => this.stepCursor(0, -1),
      ArrowDown: () => this.stepCursor(0, 1),
      "+": () => this.zoomBy(2),
      "=": () => this.zoomBy(2),
      "-": () => this.zoomBy(0.5),
      0: () => this.zoomBy(0),
    });
  }
}

function onKeys(element, actions) {
  element.onkeydown = (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  };
}

function showKeys(parent, keys) {
  parent.replaceChildren();
  for (const {before, paints, after} of keys) {
    const key = add(parent, "span", before);
    const canvas = add(key, "canvas");
    canvas.style.width = `${12 * paints.length}px`;
    key.append(after);
    new Grid(canvas).show({rows: 1, columns: paints.length}, (cell) => paints[cell]);
  }
}
