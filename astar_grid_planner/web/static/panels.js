// Fills the page's text. Everything from the server goes in as text, never as HTML.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, textContent, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent, ...properties });
}

function keyed(tag, key, value) {
  const made = element(tag, value ?? "none");
  made.dataset.key = key;
  return made;
}

export function fillList(list, figures) {
  list.replaceChildren(...Object.entries(figures).flatMap(([key, value]) => [element("dt", key), keyed("dd", key, value)]));
}

export function fillTable(table, rows) {
  const row = (cells) => {
    const made = document.createElement("tr");
    made.append(...cells);
    return made;
  };
  const head = row(Object.keys(rows[0] ?? {}).map((key) => element("th", key.replace("_", " "))));
  const body = rows.map((values) => row(Object.entries(values).map(([key, value]) => keyed("td", key, value))));
  table.tBodies[0].replaceChildren(head, ...body);
}

function showPlot(points) {
  const seconds = Math.max(Math.ceil(points.at(-1)[0]), 1);
  const metres = Math.max(Math.ceil(1.05 * Math.max(...points.map(([, distance]) => distance))), 1);
  $("#plot-line").setAttribute("points", points.map(([t, d]) => [52 + (298 * t) / seconds, 140 - (130 * d) / metres]).join(" "));
  $("#plot-top").textContent = `${metres} m`;
  $("#plot-end").textContent = `${seconds} s`;
}

function showWaypoints({ total, first, next, places }) {
  const list = $("#waypoints");
  $("#waypoint-count").textContent = total ? `${total} in all` : "none yet";
  list.start = first;
  list.replaceChildren(...places.map((place, i) =>
    element("li", place, { className: ["passed", "next", ""][Math.sign(first + i - next) + 1] })));
  const upcoming = list.querySelector(".next");
  if (upcoming) list.scrollTop = upcoming.offsetTop - list.clientHeight / 2;
}

function showControls(moment, answer, settled) {
  const { values } = moment;
  $("[data-value=step]").max = moment.last_step;
  // While orders are still on their way, the server's values lag behind the user's hand.
  for (const input of settled ? $$("[data-value]") : []) {
    const value = values[input.dataset.value];
    if (input.type === "checkbox") input.checked = value;
    else if (!(input.type === "number" && input === document.activeElement) && input.value !== `${value}`) input.value = value;
  }
  if (settled) $("#speed").value = Math.log10(values.speed);
  $("[data-value=show_numbers]").disabled = !answer.fits_numbers;
  $("#speed-text").textContent = `${values.speed.toLocaleString("en")} pops/s`;
  $("#step").textContent = `step ${values.step.toLocaleString("en")}`;
  $("#search-run").textContent = moment.search_running ? "Pause" : "Run";
  $("#motion-run").textContent = moment.motion_running ? "Pause" : "Run";
  for (const button of $$("[data-tool]")) button.ariaPressed = button.dataset.tool === values.tool;
  for (const button of $$("[data-case]")) button.ariaPressed = button.dataset.case === moment.case;
}

export function showPanels(moment, answer, options, settled) {
  const [pane] = moment.panes;
  showControls(moment, answer, settled);
  const key = moment.values.show_numbers && answer.fits_numbers ? "Each cell shows f, with g + h below it." : "";
  $("#hint").textContent = [options.cases[moment.case]?.hint, key].join(" ").trim();
  $("#hint").hidden = !$("#hint").textContent;
  $("#reason").textContent = pane.reason;
  $("#cost-note").textContent = moment.cost_note;
  $("#queue").hidden = pane.queue.length === 0;
  $("#queue").className = pane.counters["path length"] === "not yet" ? "live" : "";
  fillTable($("#queue"), pane.queue);
  const picked = moment.panes.filter((each) => each.picked);
  $("#picked").caption.textContent = picked.length
    ? `Picked cell: ${picked.map((each) => each.picked.state + (picked.length > 1 ? ` in ${each.title}` : "")).join(", ")}`
    : "Inspect a cell to see its g, h, f and parent.";
  fillTable($("#picked"), picked.map(({ picked: { state, ...figures } }) => figures));
  fillList($("#motion"), moment.motion);
  showPlot(moment.goal_distances);
  showWaypoints(moment.waypoints);
  $("#map-name").textContent = answer.name;
  $("#model").textContent = answer.model;
}
