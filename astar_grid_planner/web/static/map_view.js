// Draws what the server sends on a canvas. It holds no rule of search or motion.

import { MARGIN_PX, metresToPixels } from "./camera.js";
import { colours, dots, layers, lines, symbols } from "./symbols.js";

const SYMBOL_PX = 14; // from this cell size, cells hold crosses and grid lines
const SETTLED_ALPHA = 110;

const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

// The pixels of the part of a map-sized picture that is in view.
function visibleCells(canvas, cellsToPixels, picture) {
  const inverse = cellsToPixels.inverse();
  const corners = [0, canvas.clientWidth].flatMap((x) =>
    [0, canvas.clientHeight].map((y) => inverse.transformPoint({ x, y })));
  const range = (values, limit) =>
    [Math.floor(Math.min(...values)), Math.ceil(Math.max(...values))].map((v) => Math.min(Math.max(v, 0), limit));
  const [left, right] = range(corners.map(({ x }) => x), picture.width);
  const [bottom, top] = range(corners.map(({ y }) => y), picture.height);
  const [width, height] = [Math.max(right - left, 1), Math.max(top - bottom, 1)];
  Object.assign(scratch.canvas, { width, height });
  scratch.drawImage(picture, -left, -bottom);
  return { left, bottom, width, height, pixels: scratch.getImageData(0, 0, width, height).data };
}

function drawCells(pen, cellsToPixels, cellPx, picture, numbered) {
  const { left, bottom, width, height, pixels } = visibleCells(pen.canvas, cellsToPixels, picture);
  const at = (x, y) => cellsToPixels.transformPoint({ x: left + x, y: bottom + y });
  pen.beginPath();
  const rule = (from, to) => (pen.moveTo(from.x, from.y), pen.lineTo(to.x, to.y));
  for (let x = 0; x <= width; x++) rule(at(x, 0), at(x, height));
  for (let y = 0; y <= height; y++) rule(at(0, y), at(width, y));
  Object.assign(pen, { strokeStyle: "#0003", lineWidth: 1 });
  pen.stroke();
  for (let i = 0; i < width * height; i++) {
    const symbol = { [SETTLED_ALPHA]: symbols.settled, 255: symbols.frontier }[pixels[4 * i + 3]];
    if (!symbol) continue;
    const centre = at((i % width) + 0.5, Math.floor(i / width) + 0.5);
    symbol(pen, ...(numbered ? tucked(centre, cellPx) : [centre, cellPx]));
  }
}

// Where a symbol goes, and its size, when the numbers need the middle of the cell.
function tucked({ x, y }, cellPx) {
  return [{ x: x - 0.33 * cellPx, y: y - 0.32 * cellPx }, 0.33 * cellPx];
}

function drawNumbers(pen, toPixels, cellPx, numbers) {
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: colours.ink });
  for (const { at, f, parts } of numbers) {
    const { x, y } = toPixels(at);
    for (const [text, font, down, room] of [[f, `700 ${0.34 * cellPx}px`, -0.08, 0.6], [parts, `${0.23 * cellPx}px`, 0.3, 0.92]]) {
      pen.font = `${font} system-ui, sans-serif`;
      pen.fillText(text, x, y + down * cellPx, room * cellPx);
    }
  }
}

function drawCellNumbering(pen, cellsToPixels, cellPx, [width, height]) {
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: "#4d5360" });
  pen.font = `${Math.min(0.5 * cellPx, 14)}px system-ui, sans-serif`;
  const outside = -MARGIN_PX / 2 / cellPx;
  const write = (text, x, y) => {
    const at = cellsToPixels.transformPoint({ x, y });
    pen.fillText(text, at.x, at.y);
  };
  for (let x = 0; x < width; x++) write(x, x + 0.5, outside);
  for (let y = 0; y < height; y++) write(y, outside, y + 0.5);
}

// `waiting` has the strokes that the server has not answered yet, their tool, and a heading being dragged.
export function drawPane(canvas, answer, moment, index, waiting) {
  const pane = moment.panes[index];
  const ratio = window.devicePixelRatio;
  Object.assign(canvas, { width: canvas.clientWidth * ratio, height: canvas.clientHeight * ratio });
  const pen = canvas.getContext("2d");
  const view = metresToPixels(canvas, answer);
  const cellsToPixels = view.multiply(new DOMMatrix(answer.frame));
  const cellPx = Math.hypot(cellsToPixels.a, cellsToPixels.b);
  const toPixels = ([x, y]) => view.transformPoint({ x, y });
  const large = cellPx >= SYMBOL_PX;
  const numbered = pane.numbers.length > 0;

  pen.setTransform(new DOMMatrix().scale(ratio).multiply(cellsToPixels));
  Object.assign(pen, { imageSmoothingEnabled: cellPx < 2, imageSmoothingQuality: "medium" });
  pen.drawImage(answer.floor, 0, 0);
  pen.globalAlpha = large ? 0.25 : 1;
  if (pane.search) pen.drawImage(pane.search, 0, 0);
  pen.globalAlpha = 1;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);

  // With numbers in the cells, the path and the trail are pale and lie under everything else.
  const route = pane.shows_route ? answer.routes[index].map(toPixels) : [];
  const trail = index === 0 && moment.trail.length > 1 ? moment.trail.map(toPixels) : [];
  if (numbered) {
    lines.band(pen, route, colours.pale_route, 0.8 * cellPx);
    lines.band(pen, trail, colours.pale_trail, 0.4 * cellPx);
  }
  if (large) drawCells(pen, cellsToPixels, cellPx, pane.search ?? answer.blank, numbered);
  else dots(pen, (pane.frontier ?? []).map(toPixels));
  if (large && answer.fits_numbers) drawCellNumbering(pen, cellsToPixels, cellPx, answer.size);
  const width = Math.min(Math.max(cellPx / 16, 2), 5);
  const drawLayers = (coversPath) => {
    for (const [name, layer] of Object.entries(layers).filter(([, each]) => each.covers_path === coversPath)) {
      lines.layer(pen, (pane.lines[name] ?? []).map((line) => line.map(toPixels)), layer);
    }
  };
  drawLayers(false);
  if (!numbered) {
    lines.trail(pen, trail, answer.is_vehicle ? 0 : width);
    lines.route(pen, route, width);
  }
  drawLayers(true);
  for (const stroke of waiting.strokes) {
    lines.band(pen, stroke.map(toPixels), `${colours[waiting.tool === "erase" ? "floor" : "wall"]}aa`, answer.brush_m * view.a);
  }
  const size = Math.max(cellPx, 36);
  const why = index === 0 ? moment.why_marks : {};
  for (const name of ["runner_up", "via"]) if (why[name]) lines[name](pen, why[name].map(toPixels), width);
  if (pane.current) symbols.current(pen, toPixels(pane.current), Math.max(cellPx, 10));
  for (const end of ["start", "goal"]) {
    const at = toPixels(answer[end]);
    if (numbered) symbols[end](pen, { x: at.x + 0.32 * cellPx, y: at.y - 0.3 * cellPx }, 0.5 * cellPx);
    else symbols[end](pen, at, size);
  }
  if (index === 0 && moment.body.length) lines.body(pen, moment.body.map((line) => line.map(toPixels)));
  else if (index === 0 && (!numbered || moment.trail.length > 1)) {
    symbols.robot(pen, toPixels(moment.trail.at(-1)), Math.max(size, (answer.radius_m * view.a) / 0.16));
  }
  for (const name of ["cause", "nearest"]) if (why[name]) symbols[name](pen, toPixels(why[name]), size);
  if (waiting.arrow) lines.arrow(pen, waiting.arrow.map(toPixels), colours[waiting.tool]);
  if (pane.parent) lines.parent(pen, [moment.picked, pane.parent].map(toPixels));
  if (moment.picked) symbols.picked(pen, toPixels(moment.picked), Math.max(cellPx, 12));
  drawNumbers(pen, toPixels, cellPx, pane.numbers);
}
