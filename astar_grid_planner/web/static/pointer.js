// Mouse and touch on a map: click, draw, give a heading, pan and zoom.

import { camera, metresToPixels, zoomBy } from "./camera.js";
import { holdLayout } from "./panels.js";

const DRAG_PX = 5;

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
    drag = fingers.size === 1 ? { from: event, anchor: metres(event), draws, aims, moved: false } : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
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
        lab.redraw();
      }
      lab.aim(null, null, true);
      fingers.delete(event.pointerId);
      drag = null;
      holdLayout(false);
    });
  }
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.25 : 0.8, metres(event));
    lab.redraw();
  }, { passive: false });
}
