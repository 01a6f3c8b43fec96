// The symbols, drawn in pixels at a point. Each differs in shape as well as in colour.

export const colours = {};
export const layers = {}; // how each kind of a vehicle's lines is drawn

function stroke(pen, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke();
}

function fill(pen, colour, edge) {
  pen.fillStyle = colour;
  pen.fill();
  stroke(pen, edge, 2);
}

function trace(pen, points, closed = false) {
  pen.beginPath();
  points.forEach(({ x, y }) => pen.lineTo(x, y));
  if (closed) pen.closePath();
}

function circle(pen, { x, y }, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function square(pen, { x, y }, half) {
  pen.beginPath();
  pen.rect(x - half, y - half, 2 * half, 2 * half);
}

export const symbols = {
  start(pen, at, size) {
    square(pen, at, 0.24 * size);
    fill(pen, colours.start, "white");
  },
  goal(pen, at, size) {
    const points = Array.from({ length: 10 }, (_, i) => {
      const radius = size * (i % 2 ? 0.18 : 0.42);
      const angle = (i * Math.PI) / 5;
      return { x: at.x + radius * Math.sin(angle), y: at.y - radius * Math.cos(angle) };
    });
    trace(pen, points, true);
    fill(pen, colours.goal, "white");
  },
  frontier(pen, at, size) {
    circle(pen, at, 0.3 * size);
    stroke(pen, colours.ink, 0.12 * size + 2);
    stroke(pen, colours.frontier, 0.12 * size);
  },
  settled(pen, { x, y }, size) {
    const arm = 0.2 * size;
    trace(pen, [{ x: x - arm, y: y - arm }, { x: x + arm, y: y + arm }]);
    pen.moveTo(x - arm, y + arm);
    pen.lineTo(x + arm, y - arm);
    stroke(pen, colours.settled, Math.max(0.08 * size, 1.5));
  },
  current(pen, at, size) {
    square(pen, at, 0.46 * size);
    stroke(pen, colours.current, Math.max(0.07 * size, 2.5));
  },
  picked(pen, at, size) {
    square(pen, at, 0.5 * size);
    stroke(pen, colours.ink, 3, [6, 4]);
  },
  cause(pen, at, size) {
    circle(pen, at, 0.45 * size);
    stroke(pen, colours.current, 5);
  },
  nearest(pen, { x, y }, size) {
    const arm = 0.25 * size;
    trace(pen, [{ x, y: y - arm }, { x: x + arm, y: y + arm }, { x: x - arm, y: y + arm }], true);
    fill(pen, colours.trail, colours.ink);
  },
  robot(pen, at, size) {
    circle(pen, at, 0.16 * size);
    fill(pen, colours.trail, colours.ink);
  },
};

// The frontier from afar: a yellow band with one dark edge around all of it.
export function dots(pen, points) {
  for (const [colour, half] of [[colours.ink, 2.5], [colours.frontier, 1.5]]) {
    pen.fillStyle = colour;
    points.forEach(({ x, y }) => pen.fillRect(x - half, y - half, 2 * half, 2 * half));
  }
}

export const lines = {
  route(pen, points, width) {
    trace(pen, points);
    stroke(pen, colours.ink, width + 3);
    stroke(pen, colours.route, width, [3 * width, 2 * width]);
  },
  trail(pen, points, width) {
    trace(pen, points);
    stroke(pen, colours.trail, 2 * width + 6);
  },
  runner_up(pen, points, width) {
    trace(pen, points);
    stroke(pen, colours.runner_up, width + 2, [width + 2, width + 2]);
  },
  via(pen, points, width) {
    trace(pen, points);
    stroke(pen, colours.via, width + 1);
  },
  layer(pen, polylines, { colour, width, is_dashed }) {
    pen.beginPath();
    for (const points of polylines) points.forEach(({ x, y }, i) => (i ? pen.lineTo(x, y) : pen.moveTo(x, y)));
    stroke(pen, colours[colour], width, is_dashed ? [3 * width, 2 * width] : []);
  },
  body(pen, [corners, arrow]) {
    trace(pen, corners);
    fill(pen, `${colours.trail}bb`, colours.ink);
    trace(pen, arrow);
    stroke(pen, colours.ink, 2);
  },
  arrow(pen, [from, to], colour) {
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const barb = (turn) => ({ x: to.x + 14 * Math.cos(angle + turn), y: to.y + 14 * Math.sin(angle + turn) });
    trace(pen, [from, to, barb(2.6), to, barb(-2.6)]);
    stroke(pen, colour, 3);
  },
  band(pen, points, colour, width) {
    trace(pen, points);
    stroke(pen, colour, width);
  },
  parent(pen, points) {
    trace(pen, points);
    stroke(pen, colours.current, 3);
    circle(pen, points[1], 4);
    fill(pen, colours.current, "white");
  },
};

const middle = { x: 20, y: 20 };
const across = [{ x: 0, y: 20 }, { x: 40, y: 20 }];

export function fillWhyLegend(list, marks) {
  const entries = {
    runner_up: ["runner-up", (pen) => lines.runner_up(pen, across, 6)],
    via: ["cheapest path through the cell", (pen) => lines.via(pen, across, 6)],
    cause: ["the cause", (pen) => symbols.cause(pen, middle, 36)],
    nearest: ["nearest reachable place", (pen) => symbols.nearest(pen, middle, 56)],
  };
  list.replaceChildren();
  addEntries(list, Object.keys(marks).map((name) => entries[name]));
}

export function fillLegend(list, isVehicle) {
  const patch = (name) => (pen) => {
    square(pen, middle, 16);
    fill(pen, colours[name], colours[name]);
  };
  const entries = {
    start: (pen) => symbols.start(pen, middle, 56),
    goal: (pen) => symbols.goal(pen, middle, 48),
    frontier: (pen) => symbols.frontier(pen, middle, 42),
    expanded: (pen) => symbols.settled(pen, middle, 56),
    "just expanded": (pen) => symbols.current(pen, middle, 36),
    path: (pen) => lines.route(pen, across, 5),
    trail: (pen) => lines.trail(pen, across, 2),
    wall: patch("wall"),
    unknown: patch("unknown"),
    "too near": patch("too_near"),
    "costs extra": patch("costly"),
  };
  if (isVehicle) {
    delete entries["too near"];
    for (const layer of Object.values(layers).filter(({ label }) => label)) {
      entries[layer.label] = (pen) => lines.layer(pen, [across], { ...layer, width: 2 + 1.3 * layer.width });
    }
  }
  list.replaceChildren();
  addEntries(list, Object.entries(entries));
}

function addEntries(list, entries) {
  for (const [name, draw] of entries) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 40, height: 40 });
    draw(canvas.getContext("2d"));
    list.appendChild(document.createElement("li")).append(canvas, name);
  }
}
