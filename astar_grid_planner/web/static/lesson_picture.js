// The lesson's maps: draws one frame of each film, with its caption and the legend.

import { camera, fit, metresToPixels } from "./camera.js";
import { drawPane, fillLegend } from "./map_view.js";
import { element } from "./panels.js";

const SMALLEST_TEXT_PX = 12;

// The camera belongs to the full lab, which must find it as it left it.
function withCamera(film, action) {
  const kept = { ...camera };
  fit(film);
  try {
    return action();
  } finally {
    Object.assign(camera, kept);
  }
}

// Makes a picture from Python ready to be shown.
export function loadFloors({ films }) {
  return Promise.all(films.map((film) => new Promise((onload, onerror) => {
    film.floor = Object.assign(new Image(), { onload, onerror, src: film.floor });
  })));
}

function layersAt(film, frame, cellPx) {
  const isLegible = ({ style }) => style.kind !== "labels" || style.is_bold || style.cells * cellPx >= SMALLEST_TEXT_PX;
  return film.layers.filter(isLegible).map(({ style, items }) => {
    const present = items.filter(([first, last]) => first <= frame && frame <= last);
    return { style, data: present.map((item) => item[2]), texts: present.map((item) => item[3]) };
  });
}

export class Picture {
  root = element("div", "", { className: "picture" });
  strokes = []; // those that Python has not answered yet
  overlay = []; // layers of the page's own, such as the keyboard's cursor
  #maps = element("div", "", { className: "maps" });
  #legend = element("ul", "", { className: "legend", ariaHidden: true });
  #films = [];
  frame = 0;

  constructor(view) {
    this.root.append(this.#maps, this.#legend);
    this.#maps.append(...view.films.map(() => {
      const map = element("div", "", { className: "map" });
      map.append(element("h3"), element("canvas", "", { role: "img" }), element("p", "", { className: "caption" }));
      return map;
    }));
    this.canvas = this.#maps.querySelector("canvas");
    this.show(view);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  get lastFrame() {
    return Math.max(...this.#films.map(({ captions }) => captions.length)) - 1;
  }

  get film() {
    return this.#films[0];
  }

  get captions() {
    return [...this.#maps.querySelectorAll(".caption")].map((caption) => caption.textContent);
  }

  show({ films, legend }) {
    this.#films = films;
    fillLegend(this.#legend, legend);
    this.seek(0);
  }

  seek(frame) {
    this.frame = frame;
    this.#films.forEach(({ title, description, captions }, index) => {
      const [heading, canvas, caption] = this.#maps.children[index].children;
      heading.textContent = title;
      canvas.ariaLabel = description;
      caption.textContent = captions[frame] ?? captions.at(-1);
    });
    this.draw();
  }

  draw() {
    this.#maps.querySelectorAll("canvas").forEach((canvas, index) => {
      const film = this.#films[index];
      if (!canvas.clientWidth) return;
      withCamera(film, () => {
        const cellPx = metresToPixels(canvas, film).a * film.brush_m;
        const layers = layersAt(film, Math.min(this.frame, film.captions.length - 1), cellPx);
        drawPane(canvas, { ...film, close_up: [] }, [...layers, ...this.overlay], { strokes: this.strokes, tool: "wall" });
        canvas.dataset.view = metresToPixels(canvas, film); // tells the tests where the cells are
      });
    });
  }

  // Where a pointer is on the first map, in metres.
  placeOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const toMetres = withCamera(this.film, () => metresToPixels(this.canvas, this.film).inverse());
    const { x, y } = toMetres.transformPoint({ x: clientX - left, y: clientY - top });
    return [x, y];
  }
}
