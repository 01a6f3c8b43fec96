// Draws the server's layers on a canvas, and their legend. spaces/layers.py says what a style means.

import { metresToPixels } from "./camera.js";

const CLOSE_UP_PX = 14; // from this cell size, cells hold symbols and have lines between them
const EDGE_PX = 1.4;
const SPECK_PX = 3;
const MOST_MARKS = 1500;

export const looks = {}; // the server's colours, shapes and levels
const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

// Each figure is a list of points, in pixels. A width of 0 fills them.
function paint(pen, style, figures, width) {
  const stroke = (colour, lineWidth, dashes) => {
    Object.assign(pen, { strokeStyle: looks.colours[colour], lineWidth, lineJoin: "round" }).setLineDash(dashes);
    pen.stroke();
  };
  pen.beginPath();
  for (const points of figures) {
    points.forEach(({ x, y }, i) => (i ? pen.lineTo(x, y) : pen.moveTo(x, y)));
    if (style.kind !== "lines") points.slice(0, 2).forEach(({ x, y }) => pen.lineTo(x, y)); // closePath is slow
  }
  Object.assign(pen, { globalAlpha: style.alpha ?? 1, fillStyle: looks.colours[style.colour] });
  if (style.edge) stroke(style.edge, width + 2 * EDGE_PX, []);
  if (width) stroke(style.colour, width, style.is_dashed ? [2.2 * width, 1.6 * width] : []);
  else pen.fill();
  pen.globalAlpha = 1;
}

function paintMarks(pen, style, places, radius) {
  // Specks come by the thousand, and squares are much quicker to draw than a path.
  if (radius < SPECK_PX && style.edge) {
    for (const [colour, half] of [[style.edge, radius + EDGE_PX / 2], [style.colour, radius]]) {
      pen.fillStyle = looks.colours[colour];
      places.forEach(({ x, y }) => pen.fillRect(x - half, y - half, 2 * half, 2 * half));
    }
    return;
  }
  const figures = places.map(({ x, y }) => looks.shapes[style.shape].map(([right, up]) => ({ x: x + radius * right, y: y - radius * up })));
  paint(pen, style, figures, style.hollow && Math.max(style.hollow * radius, 1.5));
}

// The middles of the cells that a map-sized picture marks, in the part of it that is in view.
function cellsInView(canvas, cellsToPixels, picture) {
  const corners = [0, canvas.clientWidth].flatMap((x) =>
    [0, canvas.clientHeight].map((y) => cellsToPixels.inverse().transformPoint({ x, y })));
  const range = (values) => [Math.floor(Math.min(...values)), Math.ceil(Math.max(...values) - Math.min(...values)) + 1];
  const [[left, width], [bottom, height]] = [range(corners.map(({ x }) => x)), range(corners.map(({ y }) => y))];
  Object.assign(scratch.canvas, { width, height });
  scratch.drawImage(picture, -left, -bottom);
  const pixels = scratch.getImageData(0, 0, width, height).data;
  return [...Array(width * height).keys()].filter((i) => pixels[4 * i + 3])
    .map((i) => cellsToPixels.transformPoint({ x: left + (i % width) + 0.5, y: bottom + Math.floor(i / width) + 0.5 }));
}

// `waiting` has the strokes that the server has not answered yet, their tool, and a heading being dragged.
export function drawPane(canvas, answer, layers, waiting) {
  const ratio = window.devicePixelRatio;
  const pen = Object.assign(canvas, { width: canvas.clientWidth * ratio, height: canvas.clientHeight * ratio }).getContext("2d");
  const view = metresToPixels(canvas, answer);
  const cellsToPixels = view.multiply(new DOMMatrix(answer.frame));
  const cellPx = Math.hypot(cellsToPixels.a, cellsToPixels.b);
  const { a: scale, e: left, f: top } = view;
  const toPixels = ([x, y]) => ({ x: left + scale * x, y: top - scale * y });
  const isCloseUp = cellPx >= CLOSE_UP_PX;

  function picture(image, globalAlpha) {
    pen.setTransform(new DOMMatrix().scale(ratio).multiply(cellsToPixels));
    Object.assign(pen, { globalAlpha, imageSmoothingEnabled: cellPx < 2, imageSmoothingQuality: "medium" }).drawImage(image, 0, 0);
    Object.assign(pen, { globalAlpha: 1 }).setTransform(ratio, 0, 0, ratio, 0, 0);
  }

  const draw = {
    cells({ style, data }) {
      const holdsShapes = isCloseUp && style.shape;
      picture(data, holdsShapes ? style.alpha / 3 : style.alpha);
      if (holdsShapes) paintMarks(pen, { ...style, alpha: 1 }, cellsInView(canvas, cellsToPixels, data), 0.22 * cellPx);
    },
    lines: ({ style, data }, size) => paint(pen, style, data.map((line) => line.map(toPixels)), size),
    polygons: (layer) => draw.lines(layer, 0),
    marks({ style, data }, size) {
      const seen = data.map(toPixels).filter(({ x, y }) => x > -size && y > -size && x < canvas.width + size && y < canvas.height + size);
      paintMarks(pen, style, seen.filter((_, i) => i % Math.ceil(seen.length / MOST_MARKS) === 0), size);
    },
    labels({ style, data, texts }, size) {
      const font = `${style.is_bold ? 700 : 400} ${size}px system-ui, sans-serif`;
      Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", fillStyle: looks.colours[style.colour] });
      data.map(toPixels).forEach(({ x, y }, i) => pen.fillText(texts[i], x, y));
    },
  };
  picture(answer.floor, 1);
  const height = ({ style }) => looks.levels.indexOf(style.level);
  const veil = answer.veil ? [{ style: { kind: "cells", level: "band", alpha: 1 }, data: answer.veil }] : [];
  for (const layer of [...veil, ...(isCloseUp ? answer.close_up : []), ...layers].sort((a, b) => height(a) - height(b))) {
    draw[layer.style.kind](layer, Math.max(layer.style.px, layer.style.cells * cellPx));
  }
  const brush = { kind: "lines", colour: waiting.tool === "erase" ? "floor" : "wall", alpha: 0.67 };
  draw.lines({ style: brush, data: waiting.strokes }, answer.brush_m * scale);
  if (waiting.arrow) {
    const [from, to] = waiting.arrow.map(toPixels);
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const barb = (turn) => ({ x: to.x + 14 * Math.cos(angle + turn), y: to.y + 14 * Math.sin(angle + turn) });
    paint(pen, { kind: "lines", colour: waiting.tool }, [[from, to, barb(2.6), to, barb(-2.6)]], 3);
  }
}

export function fillLegend(list, keys) {
  list.replaceChildren(...keys.map((key) => {
    const [item, canvas] = ["li", "canvas"].map((tag) => document.createElement(tag));
    const pen = Object.assign(canvas, { width: 44, height: 44 }).getContext("2d");
    pen.scale(2, 2);
    if (key.kind === "lines") paint(pen, key, [[{ x: 0, y: 11 }, { x: 22, y: 11 }]], key.px);
    else paintMarks(pen, key, [{ x: 11, y: 11 }], key.px);
    item.append(canvas, key.label);
    return item;
  }));
}
