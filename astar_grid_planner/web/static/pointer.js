// Mouse and touch on a map: click, draw, carry the start or the goal, give a heading, pan and zoom.

import { camera, cellPixels, metresToPixels, zoomBy } from "./camera.js";
import { holdLayout } from "./panels.js";

const DRAG_PX = 5;
const GRAB_PX = 14;
const NOTCH_PX = 100; // one notch of a mouse wheel; a trackpad sends many small parts of it
const NOTCH_ZOOM = 1.25;
const LINE_PX = 33;
const PINCH_GAIN = 4; // a pinch on a trackpad arrives as a slow wheel with Ctrl

// `lab` gives the present answer and whether a drag draws. It takes clicks, strokes and redraws.
export function listenToPointer(canvas, lab) {
  const metres = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return metresToPixels(canvas, lab.answer()).inverse().transformPoint({ x: clientX - left, y: clientY - top });
  };
  const pair = ({ x, y }) => [x, y];
  const fingers = new Map();
  let drag = null;

  const pan = (anchor, to) => {
    const here = metres(to);
    camera.x += anchor.x - here.x;
    camera.y += anchor.y - here.y;
  };

  // The start or the goal, if the pointer is on its mark.
  function endAt(event) {
    const [answer, { x, y }] = [lab.answer(), metres(event)];
    const gap = (end) => Math.max(Math.abs(answer.ends[end][0] - x), Math.abs(answer.ends[end][1] - y)) * metresToPixels(canvas, answer).a;
    const [nearest] = Object.keys(answer.ends).sort((a, b) => gap(a) - gap(b));
    return gap(nearest) <= Math.max(GRAB_PX, cellPixels(canvas, answer) / 2) ? nearest : null;
  }

  const grip = () => {
    const [a, b] = fingers.values();
    const [clientX, clientY] = [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2];
    return { clientX, clientY, spread: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) };
  };

  function pinch(event) {
    const before = grip();
    const anchor = metres(before);
    fingers.set(event.pointerId, event);
    const after = grip();
    if (before.spread && after.spread) zoomBy(after.spread / before.spread);
    pan(anchor, after);
  }

  function follow(event) {
    const isFirst = !drag.moved;
    drag.moved ||= Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY) > DRAG_PX;
    if (!drag.moved) return;
    if (drag.aims) return lab.aim(pair(drag.anchor), pair(metres(event)), event.type === "pointerup");
    if (drag.end) return lab.carry(drag.end, pair(metres(event)), event.type === "pointerup");
    if (!drag.draws) return pan(drag.anchor, event);
    // A browser reports one move a frame. The moves between them give a quick stroke its shape.
    const places = [...(event.getCoalescedEvents?.() ?? []), event].map(metres);
    lab.stroke([drag.anchor, ...places].map(pair), isFirst);
    drag.anchor = places.at(-1);
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    holdLayout(true);
    fingers.set(event.pointerId, event);
    const isPlain = event.button === 0 && !event.shiftKey;
    const [draws, aims] = [isPlain && lab.draws(), isPlain && lab.aims()];
    const end = isPlain && !draws && (endAt(event) ?? lab.endToMove());
    drag = fingers.size === 1 ? { from: event, anchor: metres(event), draws, aims, end, moved: false } : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return void canvas.classList.toggle("grabs", !lab.draws() && !lab.aims() && Boolean(endAt(event)));
    if (fingers.size === 2) pinch(event);
    else if (drag) follow(event);
    fingers.set(event.pointerId, event);
    lab.redraw();
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (type === "pointerup" && drag) {
        follow(event);
        if (!drag.moved && event.button === 0) lab.click(pair(drag.anchor));
      }
      lab.aim(null, null, true);
      lab.carry(null, null, true);
      lab.redraw();
      fingers.delete(event.pointerId);
      drag = null;
      holdLayout(false);
    });
  }
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * [1, LINE_PX, NOTCH_PX][event.deltaMode] * (event.ctrlKey ? PINCH_GAIN : 1);
    zoomBy(NOTCH_ZOOM ** -Math.min(Math.max(pixels / NOTCH_PX, -1), 1), metres(event));
    lab.redraw();
  }, { passive: false });
}
