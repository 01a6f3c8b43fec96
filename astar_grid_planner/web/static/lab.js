// Sends the user's orders to the Python core, one at a time, and shows what comes back.

import { cellPixels, fit, keepInView, metresToPixels, zoomBy } from "./camera.js";
import { listenToKeys } from "./keys.js";
import { legible } from "./legible.js";
import { drawPane, fillLegend, looks } from "./map_view.js";
import { listenToOpening, openMap } from "./open_map.js";
import { $, $$, element, fillList, fillTable, keepRefusedText, showMessage, showPanels } from "./panels.js";
import { listenToPointer } from "./pointer.js";
import { ask, download, site } from "./python.js";
import { asTerm, explainTerms } from "./terms.js";

const FRAME_MS = 50;
const PULSE_MS = 400;
const MOST_STROKE_PLACES = 1000;
const BRUSHES = ["wall", "erase"];
const ENDS = ["start", "goal"];
const STROKES = ["stroke", "drag"];
const ONCE_AT_A_TIME = ["continue_work", "open", "save"]; // a double click must not do these twice
const orders = []; // the first one is on its way
let options, answer, moment, tool, nextLook, arrow, carried;

async function picture(src) {
  const image = Object.assign(new Image(), { src });
  await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
  return image;
}

async function control(order) {
  const reply = await ask("control", { ...order, lab_id: options.lab_id, answer_id: moment?.answer_id });
  const cells = reply.panes.flatMap((pane) => pane.layers).filter(({ style }) => style.kind === "cells");
  await Promise.all(cells.map(async (layer) => (layer.data = await picture(layer.data))));
  if (reply.answer) {
    reply.answer.floor = await picture(reply.answer.floor);
    reply.answer.veil &&= await picture(reply.answer.veil);
    if (`${reply.answer.bounds}` !== `${answer?.bounds}`) fit(reply.answer);
    answer = reply.answer;
  }
  moment = reply;
  if (order.name === "continue_work") showContinued();
  if (order.name === "nudge") keepInView($("#panes canvas"), answer, moment.picked);
}

// Saving is an order too, so it waits for every stroke that came before it.
async function save() {
  await control({}); // a page from before a restart must not save another lab's map
  await download("map.zip");
}

async function open(form) {
  if (!(await openMap(form))) return;
  await control({});
  show();
  for (const part of $$("#panes, #notes:not(:empty)").reverse()) part.scrollIntoView({ block: "nearest" });
}

// The lab may have been restarted, or a student's file saved, or another tab used.
async function pulse() {
  const known = moment;
  document.body.classList.add("waiting"); // shows only if a saved file takes long to run
  const now = await ask("pulse").catch(() => null);
  document.body.classList.remove("waiting");
  if (now && now.lab_id !== options.lab_id) location.reload();
  else if (now && known === moment && orders.length === 0 && now.answer_id !== moment?.answer_id) send();
  setTimeout(pulse, PULSE_MS);
}

async function work() {
  clearTimeout(nextLook);
  while (orders.length) {
    const [order] = orders;
    const known = moment?.answer_id;
    let error = "";
    try {
      await (order.name === "save" ? save() : order.name === "open" ? open(order.value) : control(order));
    } catch ({ message }) {
      error = message;
    }
    orders.shift();
    // An error is about the answer that was on show. It must not cover what a new one says.
    if (error || order.name || moment?.answer_id !== known) showMessage(error);
    if (moment && order.name) keepRefusedText(order.name, Boolean(error), moment.values);
    if (moment) show();
  }
  document.body.setAttribute("aria-busy", false);
  if (moment?.search_running || moment?.motion_running) nextLook = setTimeout(send, FRAME_MS);
}

export function send(name, value) {
  const wasIdle = orders.length === 0;
  const waiting = orders.length > 1 ? orders.at(-1) : {};
  // A slider or a brush can outrun the server. Merge what is still waiting.
  if (waiting.name === name && (name === "step" || name === "speed")) waiting.value = value;
  else if (name === "drag" && STROKES.includes(waiting.name) && waiting.value.length < MOST_STROKE_PLACES) waiting.value.push(...value);
  else if (!ONCE_AT_A_TIME.includes(name) || !orders.some((order) => order.name === name)) orders.push({ name, value });
  if (name === "tool") tool = value; // a drag may begin before the server has answered
  if (name) document.body.setAttribute("aria-busy", true);
  if (wasIdle) work();
}

function redraw() {
  const strokes = orders.filter(({ name }) => STROKES.includes(name)).map(({ value }) => value);
  const withCarried = (layer) => (layer.style.name === carried?.end && layer.style.kind === "marks" ? { ...layer, data: [carried.place] } : layer);
  (moment?.panes ?? []).forEach((pane, index) => {
    const canvas = $$("#panes canvas")[index];
    if (!canvas?.clientWidth) return; // the lab is hidden
    const { layers, isCut } = legible(pane.layers.map(withCarried), cellPixels(canvas, answer), metresToPixels(canvas, answer).a);
    canvas.parentElement.classList.toggle("numbers-cut", isCut);
    drawPane(canvas, answer, layers, { strokes, tool, arrow });
  });
}

function zoom(factor) {
  if (factor) zoomBy(factor);
  else fit(answer);
  redraw();
}

const lab = {
  answer: () => answer,
  draws: () => BRUSHES.includes(tool),
  aims: () => answer.takes_headings && ENDS.includes(tool),
  endToMove: () => (ENDS.includes(tool) ? tool : null),
  carry(end, place, isDone) {
    carried = isDone ? null : { end, place };
    if (isDone && place) send(end, place);
  },
  aim(from, to, isDone) {
    arrow = isDone ? null : [from, to];
    if (isDone && to) send(tool, [...from, Math.atan2(to[1] - from[1], to[0] - from[0])]);
  },
  click: (place) => (lab.draws() ? send("stroke", [place]) : send("click", place)),
  stroke: (places, isFirst) => send(isFirst ? "stroke" : "drag", places),
  send,
  redraw,
  zoom,
};

function addPane() {
  const figure = $("#pane").content.firstElementChild.cloneNode(true);
  const canvas = figure.querySelector("canvas");
  listenToPointer(canvas, lab);
  new ResizeObserver(redraw).observe(canvas);
  $("#panes").append(figure);
}

function show() {
  const panes = $("#panes");
  while (panes.children.length > moment.panes.length) panes.lastChild.remove();
  while (panes.children.length < moment.panes.length) addPane();
  moment.panes.forEach((pane, index) => {
    panes.children[index].querySelector("h2").textContent = pane.title;
    panes.children[index].querySelector(".guarantee").textContent = pane.guarantee;
    panes.children[index].querySelector(".key").hidden = !pane.numbers_key;
    panes.children[index].querySelector(".key span").textContent = pane.numbers_key;
    fillList(panes.children[index].querySelector("dl"), pane.counters);
  });
  if (orders.length === 0) tool = moment.values.tool;
  fillLegend($("#legend"), [...moment.legend, ...answer.legend]);
  for (const key of $$("#legend li")) asTerm(key, key.textContent);
  fillLegend($("#why-legend"), moment.why_legend);
  showPanels(moment, answer, orders.length === 0);
  redraw();
}

function showReference(rows) {
  fillTable($("#reference"), rows);
  $("#compute").hidden = rows.length > 0;
}

function offerEarlierWork(descriptions) {
  const [offer, list] = [$("#earlier"), $("#earlier select")];
  list.append(...Object.entries(descriptions).map(([name, description]) => new Option(description, name)));
  offer.hidden = list.length === 0;
  $("#continue").onclick = () => send("continue_work", list.value);
  $("#close-offer").onclick = () => (offer.hidden = true);
}

// The bar stays, so the second click of a double click cannot land on a setting.
function showContinued() {
  for (const part of $$("#earlier label, #continue")) part.hidden = true;
  $("#continued").hidden = false;
}

function addSetting({ name, label, choices, field }) {
  const input = choices.length ? element("select") : element("input", "", { ...field, spellcheck: false });
  input.append(...choices.map(([value, title]) => new Option(title, value)));
  input.dataset.value = name;
  const [isSwitch, whole] = [input.type === "checkbox", element("label", ` ${label} `)];
  whole[isSwitch ? "prepend" : "append"](input);
  $(isSwitch || input.type === "text" ? "#open" : ".switches").before(whole);
}

// The focus goes to the map, so that Space runs the search and does not open the question again.
function openCase(name) {
  send("case", name);
  $("#panes canvas")?.focus({ preventScroll: true });
}

function wire() {
  options.settings.forEach(addSetting);
  explainTerms(options.terms, $("#lab"), $("#tip"));
  for (const label of $$(".settings label")) asTerm(label, label.control.dataset.value);
  for (const [name, question] of Object.entries(options.cases)) {
    const button = element("button", question, { onclick: () => openCase(name) });
    $("#cases").appendChild(button).dataset.case = name;
  }
  for (const input of $$("[data-value]")) {
    const read = { checkbox: () => input.checked, range: () => input.valueAsNumber, number: () => (input.value ? input.valueAsNumber : "") };
    input[input.type === "range" ? "oninput" : "onchange"] = () => {
      delete input.dataset.typing;
      send(input.dataset.value, read[input.type]?.() ?? input.value);
    };
    if (["number", "text"].includes(input.type)) input.oninput = () => (input.dataset.typing = true);
  }
  for (const button of $$("[data-action]")) button.onclick = () => send(button.dataset.action);
  for (const button of $$("[data-tool]")) button.onclick = () => send("tool", button.dataset.tool);
  for (const button of $$("[data-zoom]")) button.onclick = () => zoom(Number(button.dataset.zoom));
  $("#speed").oninput = ({ target }) => send("speed", Number((10 ** target.valueAsNumber).toPrecision(2)));
  $("#search-run").onclick = () => send(moment.search_running ? "search_pause" : "search_run");
  $("#motion-run").onclick = () => send(moment.motion_running ? "motion_pause" : "motion_run");
  $("#save").onclick = ({ detail }) => detail < 2 && send("save");
  $("#compute").onclick = () => ask("reference").then(({ rows }) => showReference(rows), ({ message }) => showMessage(message));
  window.addEventListener("focus", () => send()); // another tab may have changed the lab
  listenToOpening(send);
  if (!site) setTimeout(pulse, PULSE_MS);
  listenToKeys(lab);
}

// Call it once, when #lab is on show.
export async function openLab() {
  options = await ask("options");
  Object.assign(looks, options);
  showReference(options.reference);
  offerEarlierWork(options.earlier_work);
  wire();
  send();
}
