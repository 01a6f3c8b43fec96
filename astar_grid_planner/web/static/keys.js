// The keyboard. Everything that the mouse can do on the map has a key.

import { cellPixels, panByPixels } from "./camera.js";
import { $ } from "./panels.js";

const PICK_STEP_PX = 8;
const LONG_STEP = 8;
const PAN_PX = 80;
const DIRECTIONS = { left: [-1, 0], right: [1, 0], up: [0, 1], down: [0, -1] };
const TOOL_KEYS = { 1: "inspect", 2: "wall", 3: "start", 4: "goal", e: "erase" };
const PICK_KEYS = { w: "up", a: "left", s: "down", d: "right" };
// What each kind of control needs for itself while it has the focus.
const OWN_KEYS = {
  select: ["arrowup", "arrowdown", "enter"],
  "[type=range]": ["arrowleft", "arrowright", "arrowup", "arrowdown", "home", "end"],
  "button, [type=checkbox]": [" ", "enter"],
};

// `lab` gives the present answer, and takes orders, zooms and requests to redraw.
export function listenToKeys(lab) {
  const canvas = () => $("#panes canvas");
  const press = (selector) => () => $(selector).click();

  // A step is as long on the screen at any zoom, so a large map is crossed as quickly as a scene.
  function pick(direction, isLong) {
    const answer = lab.answer();
    const [a, b, c, d] = answer.frame;
    let cells = Math.round((PICK_STEP_PX * (isLong ? LONG_STEP : 1)) / cellPixels(canvas(), answer));
    // Each dab of the brush overlaps the last one, so that a wall has no gaps.
    if (lab.draws() && !isLong) cells = Math.min(cells, Math.round(answer.brush_m / Math.hypot(a, b)) - 1);
    cells = Math.max(cells, isLong ? 2 : 1);
    // The keys follow the screen, also where the map's columns and rows are turned.
    const [right, up] = DIRECTIONS[direction];
    const along = [a * right + b * up, c * right + d * up];
    canvas().focus({ preventScroll: true });
    lab.send("nudge", along.map((part) => (cells * part) / Math.max(...along.map(Math.abs))));
  }

  function pan(direction) {
    panByPixels(canvas(), lab.answer(), ...DIRECTIONS[direction].map((part) => part * PAN_PX));
    lab.redraw();
  }

  const plain = {
    arrowright: () => lab.send("search_step"),
    arrowleft: () => lab.send("search_back"),
    " ": press("#search-run"),
    home: () => lab.send("search_reset"),
    end: () => lab.send("search_end"),
    t: () => lab.send("motion_tick"),
    m: press("#motion-run"),
    r: () => lab.send("motion_reset"),
    n: press("[data-value=show_numbers]"),
    "+": () => lab.zoom(1.4),
    "=": () => lab.zoom(1.4),
    "-": () => lab.zoom(0.7),
    0: () => lab.zoom(0),
  };

  function actionFor(key, { target, shiftKey, ctrlKey, metaKey, altKey }) {
    if (altKey) return null;
    if (ctrlKey || metaKey) {
      const order = { z: shiftKey ? "redo" : "undo", y: "redo" }[key];
      return order && (() => lab.send(order));
    }
    // Only on the map, or one Enter too many on a button or in a box would edit it.
    if (key === "enter") return target.matches("#panes canvas") && (() => lab.send("click_picked"));
    if (shiftKey && key.startsWith("arrow")) return () => pan(key.slice("arrow".length));
    if (key in PICK_KEYS) return () => pick(PICK_KEYS[key], shiftKey);
    return key in TOOL_KEYS ? press(`[data-tool=${TOOL_KEYS[key]}]`) : plain[key];
  }

  // A click leaves the focus on a button. Space should not press it again, unless Tab led there.
  let clicked = null;
  document.addEventListener("pointerdown", ({ target }) => (clicked = target.closest("button, label")));

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.key === "Tab") clicked = null;
    if ($("#lab").hidden || !lab.answer() || target.isContentEditable || target.closest("dialog, textarea, [data-own-keys]")) return;
    const key = event.key.toLowerCase();
    if (target.matches("[type=number], [type=text]")) return key === "enter" && target.blur();
    if (key === " " && clicked?.contains(target) && !target.matches("select")) {
      target.blur();
      event.preventDefault();
      return plain[key]();
    }
    const isOwn = Object.entries(OWN_KEYS).some(([kind, keys]) => target.matches(kind) && keys.includes(key));
    const action = isOwn && !event.shiftKey ? null : actionFor(key, event);
    if (!action) return;
    event.preventDefault();
    // Firefox lets a list take a key even after preventDefault.
    if (target.matches("select")) canvas().focus({ preventScroll: true });
    action();
  });
}
