// Which part of the map is in view. Both panes share it, so they zoom and pan together.

const MARGIN_PX = 20; // for the numbers of the columns and rows

export const camera = { x: 0, y: 0, zoom: 1 };

export function fit({ bounds: [left, bottom, right, top] }) {
  Object.assign(camera, { x: (left + right) / 2, y: (bottom + top) / 2, zoom: 1 });
}

export function metresToPixels(canvas, { bounds: [left, bottom, right, top] }) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = camera.zoom * Math.min((width - MARGIN_PX - 2) / (right - left), (height - MARGIN_PX - 2) / (top - bottom));
  const [x, y] = [(width + MARGIN_PX) / 2, (height - MARGIN_PX) / 2];
  return new DOMMatrix([scale, 0, 0, -scale, x - scale * camera.x, y + scale * camera.y]);
}

export function cellPixels(canvas, answer) {
  return metresToPixels(canvas, answer).a * Math.hypot(answer.frame[0], answer.frame[1]);
}

export function zoomBy(factor, about = camera) {
  const zoom = Math.min(Math.max(camera.zoom * factor, 0.5), 500);
  const kept = camera.zoom / zoom;
  Object.assign(camera, {
    x: about.x + (camera.x - about.x) * kept,
    y: about.y + (camera.y - about.y) * kept,
    zoom,
  });
}

export function panByPixels(canvas, answer, right, up) {
  const scale = metresToPixels(canvas, answer).a;
  camera.x += right / scale;
  camera.y += up / scale;
}

export function keepInView(canvas, answer, [x, y]) {
  const at = metresToPixels(canvas, answer).transformPoint({ x, y });
  if (at.x < 0 || at.x > canvas.clientWidth) camera.x = x;
  if (at.y < 0 || at.y > canvas.clientHeight) camera.y = y;
}
