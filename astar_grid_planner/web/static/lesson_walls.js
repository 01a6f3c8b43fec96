// The step in which the learner draws walls, with a pointer or with the keys.

import { loadFloors } from "./lesson_picture.js";
import { element } from "./panels.js";
import { ask } from "./python.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const CURSOR = { kind: "marks", colour: "current", level: "text", px: 0, cells: 0.46, shape: "square", hollow: 0.16 };
const KEYS = "The arrow keys choose a cell, and Enter draws or removes a wall.";
const MOST_STROKE_PLACES = 1000;
const WAITING = "The search is still loading. Your walls are kept, and it will run in a moment.";
const PATIENCE_MS = 400;

const strokes = []; // those that Python has not answered yet
let drawn = null; // Python's last reply
let queue = Promise.resolve();
let refresh; // shows `drawn` on the screen that is open now

// With no stroke, it restores the map.
async function search(stroke) {
  let problem = "";
  const notice = setTimeout(refresh, PATIENCE_MS, WAITING);
  try {
    const reply = stroke && (await ask("lesson_walls", { walls: drawn?.walls, stroke }));
    if (reply) await loadFloors(reply.picture);
    drawn = reply;
  } catch ({ message }) {
    problem = message;
  }
  clearTimeout(notice);
  if (stroke) strokes.shift();
  refresh(problem);
}

export function offerWalls(step, screen) {
  const { picture } = screen;
  const { canvas } = picture;
  const { bounds: [left, bottom, right, top], brush_m: cellM } = picture.film;
  const [columns, rows] = [(right - left) / cellM, (top - bottom) / cellM];
  const cursor = [Math.floor(columns / 2), Math.floor(rows / 2)];
  const cursorPlace = () => [left + (cursor[0] + 0.5) * cellM, bottom + (cursor[1] + 0.5) * cellM];
  // A line through one place would not be drawn, so the cell at each end of a stroke gets its own.
  const acrossCell = ([x, y]) => [0, 1].map((side) => [(Math.floor(x / cellM) + side) * cellM, (Math.floor(y / cellM) + 0.5) * cellM]);
  let stroke = null; // the one under the pointer

  function redraw() {
    const lines = stroke ? [...strokes, stroke] : strokes;
    picture.strokes = [...lines, ...lines.flatMap((line) => [line[0], line.at(-1)].map(acrossCell))];
    picture.draw();
  }

  function send(places) {
    if (places) strokes.push(places);
    redraw();
    screen.whileBusy((queue = queue.then(() => search(places))));
  }

  function showCursor(isShown) {
    picture.overlay = isShown ? [{ style: CURSOR, data: [cursorPlace()] }] : [];
    keys.classList.toggle("shown", isShown);
    redraw();
  }

  refresh = (problem) => {
    picture.show(drawn?.picture ?? step.picture);
    canvas.ariaLabel += ` ${KEYS}`;
    screen.showAnswer([problem || drawn?.outcome].filter(Boolean));
    redraw();
  };

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    stroke = [picture.placeOf(event)];
    showCursor(false);
  };
  canvas.onpointermove = (event) => {
    if (!stroke || !event.isPrimary || stroke.length >= MOST_STROKE_PLACES) return;
    stroke.push(picture.placeOf(event));
    redraw();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!stroke || !event.isPrimary) return;
    const places = stroke;
    stroke = null;
    if (event.type === "pointerup") send(places);
    else redraw();
  };
  canvas.onfocus = () => showCursor(canvas.matches(":focus-visible"));
  canvas.onblur = () => showCursor(false);
  canvas.onkeydown = (event) => {
    const move = ARROWS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(move || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (move) {
      [columns, rows].forEach((count, axis) => (cursor[axis] = Math.min(Math.max(cursor[axis] + move[axis], 0), count - 1)));
      const isWall = (drawn ?? step).walls.includes(cursor[1] * columns + cursor[0]);
      screen.announce(`Column ${cursor[0]}, row ${cursor[1]}: ${isWall ? "wall" : "free"}`);
    } else send([cursorPlace()]);
    showCursor(true);
  };

  const keys = element("p", KEYS, { className: "by-keys" });
  Object.assign(canvas, { tabIndex: 0, role: "application", className: "draws" });
  screen.control.append(element("button", "Restore map", { id: "lesson-restore", onclick: () => send(null) }), keys);
  refresh();
}
