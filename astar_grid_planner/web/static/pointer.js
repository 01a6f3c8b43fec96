// Mouse and touch on a map: click, paint, pan and zoom.

import { camera, metresToPixels } from "./map_view.js";

const DRAG_PX = 5;

export function zoomBy(factor, about = camera) {
  const zoom = Math.min(Math.max(camera.zoom * factor, 0.5), 500);
  const kept = camera.zoom / zoom;
  Object.assign(camera, {
    x: about.x + (camera.x - about.x) * kept,
    y: about.y + (camera.y - about.y) * kept,
    zoom,
  });
}

// `lab` gives the present answer and tool, and takes clicks, strokes and requests to redraw.
export function listenToPointer(canvas, lab) {
  const metres = (event) =>
    metresToPixels(canvas, lab.answer()).inverse().transformPoint({ x: event.offsetX, y: event.offsetY });
  const pair = ({ x, y }) => [x, y];
  const fingers = new Map();
  let drag = null;

  const spread = () => {
    const [a, b] = fingers.values();
    return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    const paints = lab.tool() === "wall" && event.button === 0 && !event.shiftKey;
    drag = fingers.size === 1 ? { from: event, anchor: metres(event), paints, moved: false } : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = fingers.size === 2 ? spread() : 0;
    fingers.set(event.pointerId, event);
    if (before) zoomBy(spread() / before);
    if (!drag) return lab.redraw();
    const first = !drag.moved;
    drag.moved ||= Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY) > DRAG_PX;
    if (!drag.moved) return;
    const here = metres(event);
    if (drag.paints) {
      lab.paint(pair(drag.anchor), pair(here), first);
      drag.anchor = here;
    } else {
      camera.x += drag.anchor.x - here.x;
      camera.y += drag.anchor.y - here.y;
      lab.redraw();
    }
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (type === "pointerup" && drag && !drag.moved && event.button === 0) lab.click(pair(drag.anchor));
      fingers.delete(event.pointerId);
      drag = null;
    });
  }
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.25 : 0.8, metres(event));
    lab.redraw();
  }, { passive: false });
}
