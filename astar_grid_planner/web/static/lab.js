// Sends the user's orders to the Python core, one at a time, and shows what comes back.

import { drawPane, fit } from "./map_view.js";
import { $, $$, element, fillList, fillTable, showPanels } from "./panels.js";
import { listenToPointer, zoomBy } from "./pointer.js";
import { colours, fillLegend } from "./symbols.js";

const FRAME_MS = 50;
const orders = [];
let options, answer, moment, busy, nextLook, hideError;

function showError(message) {
  Object.assign($("#error"), { textContent: message, hidden: false });
  clearTimeout(hideError);
  hideError = setTimeout(() => ($("#error").hidden = true), 8000);
}

async function ask(path, order) {
  const request = order && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The lab has stopped. Run astar-grid lab again.");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

async function picture(src) {
  const image = Object.assign(new Image(), { src });
  await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
  return image;
}

async function receive(reply) {
  for (const pane of reply.panes) pane.search &&= await picture(pane.search);
  if (reply.answer) {
    reply.answer.floor = await picture(reply.answer.floor);
    reply.answer.blank = new OffscreenCanvas(...(reply.panes[0].search ? [1, 1] : reply.answer.size));
    if (`${reply.answer.bounds}` !== `${answer?.bounds}`) fit(reply.answer);
    answer = reply.answer;
  }
  moment = reply;
}

async function work() {
  busy = true;
  clearTimeout(nextLook);
  while (orders.length) {
    try {
      await receive(await ask("/api/control", { ...orders.shift(), answer_count: moment?.answer_count }));
    } catch (error) {
      showError(error.message);
    }
    if (moment) show();
  }
  busy = false;
  document.body.ariaBusy = false;
  if (moment?.search_running || moment?.motion_running) nextLook = setTimeout(send, FRAME_MS);
}

function send(name, value) {
  const last = orders.at(-1);
  // A slider or a brush can outrun the server. Merge what is still waiting.
  if (last?.name === name && (name === "step" || name === "speed")) last.value = value;
  else if (last?.name === name && name === "drag" && last.value.length < 1000) last.value.push(value[1]);
  else orders.push({ name, value });
  if (name) document.body.ariaBusy = true;
  if (!busy) work();
}

function redraw() {
  if (moment) $$("#panes canvas").forEach((canvas, index) => drawPane(canvas, answer, moment, index));
}

function addPane() {
  const figure = $("#pane").content.firstElementChild.cloneNode(true);
  const canvas = figure.querySelector("canvas");
  listenToPointer(canvas, {
    answer: () => answer,
    tool: () => moment.values.tool,
    click: (place) => send("click", place),
    paint(from, to, isFirst) {
      if (isFirst) send("click", from);
      send("drag", [from, to]);
    },
    redraw,
  });
  new ResizeObserver(redraw).observe(canvas);
  $("#panes").append(figure);
}

function show() {
  const panes = $("#panes");
  while (panes.children.length > moment.panes.length) panes.lastChild.remove();
  while (panes.children.length < moment.panes.length) addPane();
  moment.panes.forEach((pane, index) => {
    panes.children[index].querySelector("h2").textContent = pane.title;
    fillList(panes.children[index].querySelector("dl"), pane.counters);
  });
  showPanels(moment, answer, options, orders.length === 0);
  redraw();
}

const toggleSearch = () => send(moment.search_running ? "search_pause" : "search_run");
const toggleMotion = () => send(moment.motion_running ? "motion_pause" : "motion_run");

function zoom(factor) {
  if (factor) zoomBy(factor);
  else fit(answer);
  redraw();
}

const KEYS = {
  arrowright: () => send("search_step"),
  arrowleft: () => send("search_back"),
  " ": toggleSearch,
  home: () => send("search_reset"),
  end: () => send("search_end"),
  t: () => send("motion_tick"),
  m: toggleMotion,
  r: () => send("motion_reset"),
  n: () => send("show_numbers", !moment.values.show_numbers),
  w: () => send("nudge", "up"),
  a: () => send("nudge", "left"),
  s: () => send("nudge", "down"),
  d: () => send("nudge", "right"),
  enter: () => send("click_picked"),
  "+": () => zoom(1.4),
  "=": () => zoom(1.4),
  "-": () => zoom(0.7),
  0: () => zoom(0),
  ...Object.fromEntries($$("[data-tool]").map((button, i) => [i + 1, () => button.click()])),
};

function onKey(event) {
  const key = event.key.toLowerCase();
  const typing = event.target.matches("select, input:not([type=checkbox])");
  const pressing = event.target.matches("button, a, input") && (key === " " || key === "enter");
  if (!KEYS[key] || typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if ("wasd".includes(key)) $("#panes canvas").focus({ preventScroll: true });
  KEYS[key]();
}

function wire() {
  for (const [name, { question }] of Object.entries(options.cases)) {
    const button = element("button", question, { onclick: () => send("case", name) });
    $("#cases").appendChild(button).dataset.case = name;
  }
  for (const [name, choices] of Object.entries(options.choices)) {
    $(`[data-value=${name}]`).append(...choices.map((choice) => new Option(choice)));
  }
  for (const input of $$("[data-value]")) {
    const read = { checkbox: () => input.checked, number: () => input.valueAsNumber, range: () => input.valueAsNumber };
    input[input.type === "range" ? "oninput" : "onchange"] = () => send(input.dataset.value, read[input.type]?.() ?? input.value);
  }
  for (const button of $$("[data-action]")) button.onclick = () => send(button.dataset.action);
  for (const button of $$("[data-tool]")) button.onclick = () => send("tool", button.dataset.tool);
  for (const button of $$("[data-zoom]")) button.onclick = () => zoom(Number(button.dataset.zoom));
  $("#speed").oninput = ({ target }) => send("speed", Number((10 ** target.valueAsNumber).toPrecision(2)));
  $("#search-run").onclick = toggleSearch;
  $("#motion-run").onclick = toggleMotion;
  $("#compute").onclick = () =>
    ask("/api/reference").then(({ rows }) => fillTable($("#reference"), rows), (error) => showError(error.message));
  document.addEventListener("keydown", onKey);
}

options = await ask("/api/options");
Object.assign(colours, options.colours);
fillLegend($("#legend"));
$("#limits").textContent = options.limits;
$("#notes").textContent = options.notes.join(" ");
wire();
send();
