// The keyboard. Everything that the mouse can do on the map has a key.

import { metresToPixels, panByPixels } from "./camera.js";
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
    const cellPx = metresToPixels(canvas(), answer).a * Math.hypot(answer.frame[0], answer.frame[1]);
    const cells = Math.max(Math.round((PICK_STEP_PX * (isLong ? LONG_STEP : 1)) / cellPx), isLong ? 2 : 1);
    canvas().focus({ preventScroll: true });
    lab.send("nudge", DIRECTIONS[direction].map((part) => part * cells));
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

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if ($("#lab").hidden || target.isContentEditable || target.closest("dialog, textarea, [data-own-keys]")) return;
    const key = event.key.toLowerCase();
    if (target.matches("[type=number], [type=text]")) return key === "enter" && target.blur();
    const isOwn = Object.entries(OWN_KEYS).some(([kind, keys]) => target.matches(kind) && keys.includes(key));
    const action = isOwn && !event.shiftKey ? null : actionFor(key, event);
    if (!action) return;
    event.preventDefault();
    // Firefox lets a list take a key even after preventDefault.
    if (target.matches("select")) canvas().focus({ preventScroll: true });
    action();
  });
}
