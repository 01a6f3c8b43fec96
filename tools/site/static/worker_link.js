// The page's side of the worker. It shows how far Python has loaded, and starts it anew if it is stuck.

import { showStrip } from "./strip.js";

const STUCK_MS = 15_000; // with no sign of life from a student's code. Python itself stops a plain loop much sooner.
const STUCK = "Your code did not finish, and it could not be interrupted. Look for a loop that never ends, perhaps with `except:` in it.";
const waiting = []; // the worker answers in this order
let worker, site, watchdog, work, failure;

// It sends "prints" with the text that a student's code has printed, and "restarted".
export const events = new EventTarget();

const LISTENERS = {
  progress: (share) => showStrip("Python is loading.", share),
  ready: () => showStrip(""),
  fetching: (title) => showStrip(title && `Fetching ${title}.`, NaN),
  "not kept": (text) => text && showStrip(text),
  prints: (detail) => events.dispatchEvent(new CustomEvent("prints", { detail })),
  crashed: (cause) => restart(`Python has crashed: ${cause}. A recursion that never ends can do that.`),
  student(isRunning) {
    clearTimeout(watchdog);
    if (isRunning) watchdog = setTimeout(restart, STUCK_MS, STUCK);
  },
  failed(cause) {
    failure = `Python could not be loaded: ${cause.replace(/\.$/, "")}. Load the page again, or try a newer browser.`;
    showStrip(failure);
    refuseAll(failure);
  },
  reply({ error, json, name, content, work: ownWork }) {
    const { resolve, reject } = waiting.shift();
    if (ownWork !== undefined) work = ownWork;
    if (error) reject(new Error(error));
    else resolve({ json, name, blob: content && new Blob([content]) });
  },
};

function refuseAll(message) {
  worker.terminate();
  clearTimeout(watchdog);
  for (const { reject } of waiting.splice(0)) reject(new Error(message));
}

function startWorker() {
  const own = (worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
  own.onmessage = ({ data }) => own === worker && LISTENERS[data.kind](data.value);
  own.onerror = ({ message }) => LISTENERS.failed(message ?? "the worker did not start");
  own.postMessage({ site });
  LISTENERS.progress(0);
}

// The maps come back from the kept work. What was waiting for an answer gets this message.
export function restart(message) {
  refuseAll(message);
  startWorker();
  const restored = work ? call("control", { name: "continue_work", value: work }) : Promise.resolve();
  restored.catch(() => {}).then(async () => {
    events.dispatchEvent(new Event("restarted"));
    (await import("../lab.js")).send();
  });
}

let reading = Promise.resolve(); // keeps the orders in their order while a file is read

async function read(order) {
  if (!(order instanceof FormData)) return { order: JSON.stringify({ ...order, lab_id: undefined }), files: [] };
  const files = order.getAll("files").map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]);
  return { order: JSON.stringify({ ...Object.fromEntries(order), files: undefined }), files: await Promise.all(files) };
}

async function call(route, order) {
  if (!order && route in site.ready) return { json: structuredClone(site.ready[route]) };
  const message = await (reading = reading.catch(() => {}).then(() => read(order)));
  if (failure) throw new Error(failure);
  worker.postMessage({ route, ...message });
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}

export function connect(settings) {
  site = settings;
  startWorker();
  return call;
}
