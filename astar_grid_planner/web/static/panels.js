// Fills the page's text. Everything from the server goes in as text, never as HTML.

import { asTerm } from "./terms.js";

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, textContent, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent, ...properties });
}

export function holding(tag, children, properties) {
  const made = element(tag, "", properties);
  made.append(...children);
  return made;
}

function keyed(tag, key, value) {
  const made = element(tag, value ?? "none");
  made.dataset.key = key;
  return made;
}

export function fillList(list, figures) {
  list.replaceChildren(...Object.entries(figures).flatMap(([key, value]) => [asTerm(element("dt", key), key), keyed("dd", key, value)]));
}

export function fillTable(table, rows) {
  const row = (cells) => {
    const made = document.createElement("tr");
    made.append(...cells);
    return made;
  };
  const head = row(Object.keys(rows[0] ?? {}).map((key) => asTerm(element("th", key.replace("_", " ").replace("pops", "expanded")), key)));
  const body = rows.map((values) => row(Object.entries(values).map(([key, value]) => keyed("td", key, value))));
  table.tBodies[0].replaceChildren(head, ...body);
}

// An error takes the hint's place, so it covers no control and moves nothing.
export function showMessage(error) {
  $("#error").textContent = error;
  if (error) $("#error").scrollIntoView({ block: "nearest" });
}

// A refused text stays in its box, to be put right, until the lab's own value changes.
export function keepRefusedText(name, isRefused, values) {
  const input = $$("[type=text][data-value]").find(({ dataset }) => dataset.value === name);
  if (input && isRefused) input.dataset.refusedBeside = values[name];
  else if (input) delete input.dataset.refusedBeside;
}

// Text that grew or shrank in mid-stroke would move the map under the pointer.
export function holdLayout(isHeld) {
  for (const part of $$("#message, figcaption")) part.style.height = isHeld ? `${part.getBoundingClientRect().height}px` : "";
}

function showPlot(points, marks) {
  const seconds = Math.max(Math.ceil(points.at(-1)[0]), 1);
  const metres = Math.max(Math.ceil(1.05 * Math.max(...points.map(([, distance]) => distance))), 1);
  const at = (time, distance) => [52 + (298 * time) / seconds, 140 - (130 * distance) / metres];
  $("#plot-line").setAttribute("points", points.map((point) => at(...point)).join(" "));
  $("#plot-dots").setAttribute("d", marks.map(({ time_s, distance_m }) => `M${at(time_s, distance_m)}h0`).join(""));
  $("#plot-top").textContent = `${metres} m`;
  $("#plot-end").textContent = `${seconds} s`;
  fillList($("#plot-marks"), Object.fromEntries(marks.map(({ time_s, text }) => [`${time_s} s`, text])));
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

function showIdle(idle) {
  const named = [...$$("[data-value], [data-action]"), $("#speed"), $("#search-run")];
  for (const control of named) {
    const reason = idle[control.dataset.value ?? control.dataset.action ?? control.id.replace("-", "_")];
    // A disabled control would swallow the keys if it kept the focus. On the map, Enter would click.
    if (reason && control === document.activeElement) Object.assign(control.parentElement, { tabIndex: -1 }).focus({ preventScroll: true });
    control.disabled = Boolean(reason);
    const term = control.closest("[data-term]");
    if (term) term.dataset.idle = reason ?? "";
    else control.title = reason ?? "";
  }
}

function showControls(moment, settled) {
  const { values } = moment;
  $("[data-value=step]").max = moment.last_step;
  // While orders are still on their way, the server's values lag behind the user's hand.
  for (const input of settled ? $$("[data-value]") : []) {
    const value = values[input.dataset.value];
    (input.closest("label") ?? input).hidden = value === undefined; // the preset has no such setting
    if (input.dataset.refusedBeside !== `${value}`) delete input.dataset.refusedBeside;
    const isRefused = "refusedBeside" in input.dataset;
    input.setAttribute("aria-invalid", isRefused);
    if (input.type === "checkbox") input.checked = value;
    else if (!isRefused && !(input.dataset.typing && input === document.activeElement) && input.value !== `${value}`) input.value = value ?? "";
  }
  if (settled) {
    $("#speed").value = Math.log10(values.speed);
    showIdle(moment.idle);
  }
  $("#speed-text").textContent = `${values.speed.toLocaleString("en")} steps/s`;
  $("#step").textContent = `step ${values.step.toLocaleString("en")}`;
  $("#search-run").textContent = moment.search_running ? "Pause" : "Run";
  $("#motion-run").textContent = moment.motion_running ? "Pause" : "Run";
  for (const button of $$("[data-tool]")) button.setAttribute("aria-pressed", button.dataset.tool === values.tool);
  for (const button of $$("[data-case]")) button.setAttribute("aria-pressed", button.dataset.case === moment.case);
}

function showQueues(panes) {
  $("#queues").replaceChildren(...panes.map((pane) => {
    const queue = $("#queue").content.firstElementChild.cloneNode(true);
    const table = queue.querySelector("table");
    queue.querySelector(".reason").textContent = pane.reason;
    table.caption.textContent = `First in the frontier, in ${pane.unit}`;
    table.hidden = pane.queue.length === 0;
    table.classList.toggle("live", pane.counters["path length"] === "not yet");
    fillTable(table, pane.queue);
    return queue;
  }));
}

function fillChoices(name, choices, ...more) {
  const list = $(`[data-value=${name}]`);
  const entries = [...choices.map(([value, title]) => new Option(title, value)), ...more];
  const texts = (options) => JSON.stringify([...options].map(({ value, text }) => [value, text]));
  if (texts(entries) !== texts(list.options)) list.replaceChildren(...entries);
}

// A list reports only a change. So while a question hides a map's settings, the list shows another entry.
function showScenes(scenes, { is_model_set_aside, values }) {
  fillChoices("scene", scenes, ...(is_model_set_aside ? [Object.assign(new Option("(a question)", ""), { hidden: true })] : []));
  return is_model_set_aside ? "" : values.scene;
}

// Side by side, each row begins with the name of its search.
function showPicked(panes) {
  const picked = panes.filter((each) => each.picked);
  const isPair = panes.length > 1;
  const states = picked.map(({ name, picked: { state } }) => (isPair ? `${state} in ${name}` : state));
  $("#picked").caption.textContent = picked.length ? `Picked cell: ${states.join("; ")}` : "Inspect a cell to see its numbers.";
  fillTable($("#picked"), picked.map(({ name, picked: { state, ...figures } }) => (isPair ? { search: name, ...figures } : figures)));
}

export function showPanels(moment, answer, settled) {
  for (const [name, choices] of Object.entries(answer.choices)) fillChoices(name, choices);
  const scene = showScenes(answer.scenes, moment);
  showControls({ ...moment, values: { ...moment.values, scene } }, settled);
  $("#not-kept").textContent = moment.not_kept;
  $("#failure").textContent = moment.failure;
  const lastWhy = $("#why").textContent;
  fillList($("#why"), moment.why);
  if (![lastWhy, ""].includes($("#why").textContent)) $("#why").scrollIntoView({ block: "nearest" });
  const { hint, headingHint } = $(`[data-tool=${moment.values.tool}]`).dataset;
  $("#hint").textContent = moment.hint || (answer.takes_headings && headingHint) || hint;
  $("#limits").textContent = answer.limits;
  showQueues(moment.panes);
  $("#cost-note").textContent = moment.cost_note;
  $("#robot-note").textContent = moment.robot_note;
  $("#how-to-read").textContent = moment.how_to_read;
  showPicked(moment.panes);
  fillList($("#motion"), moment.motion);
  showPlot(moment.goal_distances, moment.plot_marks);
  showWaypoints(moment.waypoints);
  $("#map-name").textContent = answer.name;
  $("#model").textContent = answer.model;
  $("#notes").textContent = answer.notes.join(" ");
  $("#speed-note").textContent = answer.speed_note;
}
