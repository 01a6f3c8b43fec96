// The place where a student writes A*: the editor, its buttons, the prints and the verdict.

import { send } from "../lab.js";
import { $, element, holding } from "../panels.js";
import { ask, saveFile } from "../python.js";
import { recall, store, watch } from "./kept_code.js";
import { verdictOf } from "./verdict.js";
import { events, restart } from "./worker_link.js";

const MOST_FILE_BYTES = 1e6;
const parts = {};
let exercises, editor, handout;

const isNarrow = () => matchMedia("(max-width: 900px)").matches;
const chosen = () => parts.list.value;
const button = (text, id, onclick, className = "") => element("button", text, { id, onclick, className });
const group = (className, ...children) => holding("div", children, { className });

function loadCodeMirror() {
  const [script, style] = ["js", "css"].map((suffix) => new URL(`../../editor/codemirror.${suffix}`, import.meta.url));
  const tags = [element("link", "", { rel: "stylesheet", href: style }), element("script", "", { src: script })];
  document.head.append(...tags);
  return Promise.all(tags.map((tag) => new Promise((onload, onerror) => Object.assign(tag, { onload, onerror }))));
}

function say(text, isProblem = false, line = null) {
  parts.status.textContent = text;
  parts.status.className = isProblem ? "problem" : "";
  markLine(line);
}

function markLine(number) {
  editor.eachLine((line) => void editor.removeLineClass(line, "background", "blamed"));
  if (!number || number > editor.lineCount()) return;
  editor.addLineClass(number - 1, "background", "blamed");
  editor.scrollIntoView({ line: number - 1, ch: 0 }, 40);
}

// While Python works, the only button is Stop.
async function work(text, job) {
  const [buttons, pressed] = [[parts.run, parts.check, parts.list], document.activeElement];
  if (parts.check.disabled) return;
  say(text);
  for (const each of buttons) each.disabled = true;
  parts.stop.hidden = false;
  parts.section.ariaBusy = "true";
  try {
    await job({ exercise: chosen(), code: editor.getValue() });
  } catch ({ message }) {
    say(message, true);
  }
  for (const each of buttons) each.disabled = false;
  if ([document.body, parts.stop].includes(document.activeElement)) pressed.focus({ preventScroll: true });
  parts.stop.hidden = true;
  parts.section.ariaBusy = "false";
}

const run = () => work("Your code is running.", async (order) => {
  parts.verdict.replaceChildren();
  const { text, failed, line } = await ask("run", order);
  document.body.setAttribute("aria-busy", true); // until the lab shows the new search
  send();
  say(text, failed, line);
  if (isNarrow() && !line) $("#message").scrollIntoView({ behavior: "smooth" });
});

const check = () => work("The checker is trying your code on about a thousand cases. That takes some seconds.", async (order) => {
  parts.verdict.replaceChildren();
  parts.prints.parentElement.hidden = true;
  const result = await ask("check", order);
  parts.verdict.append(...verdictOf(result));
  say(result.verdict, !result.passed, result.tasks.flatMap(({ faults }) => faults)[0]?.line);
});

function showExercise() {
  editor.swapDoc(CodeMirror.Doc(recall(chosen()) ?? exercises[chosen()].starter, "python"));
  parts.run.hidden = !exercises[chosen()].runs;
  parts.earlier.hidden = earlierCodes().length === 0;
  parts.verdict.replaceChildren();
  say("Fill in each TODO. Run shows your search on the map, and Check marks it.");
}

function listExercises(listed, key) {
  exercises = listed;
  parts.list.replaceChildren(...Object.entries(listed).map(([value, { title }]) => new Option(title, value)));
  if (key in listed) parts.list.value = key;
  showExercise();
}

// Code that is replaced goes onto a pile in the browser's storage, so nothing is lost.
const earlierCodes = () => JSON.parse(recall(`earlier:${chosen()}`) ?? "[]");

function replaceCode(code, text, pile = earlierCodes()) {
  const [old, { starter }] = [editor.getValue(), exercises[chosen()]];
  if (![code, starter, ...pile].includes(old)) pile.unshift(old);
  if (!store(`earlier:${chosen()}`, JSON.stringify(pile)) && !confirm("This browser cannot keep your present code. Replace it?")) return;
  editor.setValue(code);
  parts.earlier.hidden = earlierCodes().length === 0;
  say(parts.earlier.hidden ? text : `${text} Earlier code brings back what you had before.`);
}

// Each press shows the next one, and the present code goes to the bottom of the pile.
function showEarlierCode() {
  const [[code, ...pile], old] = [earlierCodes(), editor.getValue()];
  if (![code, exercises[chosen()].starter, ...pile].includes(old)) pile.push(old);
  replaceCode(code, "This is your earlier code.", pile);
}

async function open({ target }) {
  const files = [...target.files];
  target.value = "";
  if (files.length === 1 && /\.(py|txt)$/i.test(files[0].name)) {
    if (files[0].size > MOST_FILE_BYTES) return say(`${files[0].name} is larger than 1 MB, so it is not opened.`, true);
    return replaceCode(await files[0].text(), `${files[0].name} is open.`);
  }
  const form = new FormData();
  for (const file of files) form.append("files", file);
  await work("The assignment is being opened.", async () => {
    listExercises(await ask("handout", form));
    handout = form;
  });
}

function startEditor(place) {
  const indent = (cm) => cm.execCommand(cm.somethingSelected() ? "indentMore" : "insertSoftTab");
  const leave = () => (parts.run.hidden ? parts.check : parts.run).focus();
  const extraKeys = { Tab: indent, "Shift-Tab": "indentLess", Esc: leave, "Ctrl-/": "toggleComment", "Cmd-/": "toggleComment", "Ctrl-Enter": run, "Cmd-Enter": run };
  const screenReaderLabel = "Your Python code. Escape leaves the editor.";
  editor = CodeMirror(place, { lineNumbers: true, lineWrapping: isNarrow(), indentUnit: 4, matchBrackets: true, extraKeys, screenReaderLabel });
  new ResizeObserver(() => editor.refresh()).observe(place); // it draws only the lines that fitted before
  editor.on("change", (_, { origin }) => {
    if (origin === "other tab") return;
    if (!store(chosen(), editor.getValue())) say("This browser does not keep your code. Press Download before you close the page.", true);
  });
  watch((key, code) => key === chosen() && editor.replaceRange(code, { line: 0, ch: 0 }, { line: editor.lineCount() }, "other tab"));
}

export async function makeEditor() {
  const [listed] = await Promise.all([ask("exercises"), loadCodeMirror()]);
  const [code, prints] = [group("code"), element("details", "", { id: "prints", open: true, hidden: true })];
  const file = element("input", "", { id: "code-file", type: "file", multiple: true, hidden: true, onchange: open });
  Object.assign(parts, {
    section: element("section", "", { id: "writing" }),
    list: element("select", "", { id: "exercise", ariaLabel: "What to write" }),
    run: button("Run", "run-code", run, "main"),
    check: button("Check", "check-code", check, "main"),
    stop: Object.assign(button("Stop", "stop-code", () => restart("You have stopped your code.")), { hidden: true }),
    earlier: button("Earlier code", "earlier-code", showEarlierCode),
    status: element("p", "", { id: "code-status", role: "status" }),
    prints: element("pre", "", { tabIndex: 0 }),
    verdict: element("div", "", { id: "verdict" }),
  });
  parts.list.onchange = () => (store("", chosen()), showExercise());
  prints.append(element("summary", "What your code has printed"), parts.prints);
  code.dataset.ownKeys = "";
  parts.section.append(
    group("bar", parts.list, group("group push",
      button("Open…", "open-code", () => file.click()),
      button("Download", "download-code", () => saveFile(exercises[chosen()].file, new Blob([editor.getValue()]))),
      button("Start again", "reset-code", () => replaceCode(exercises[chosen()].starter, "This is the starter file.")),
      parts.earlier)),
    code,
    group("bar", parts.run, parts.check, parts.stop, group("group push beside-map",
      button("Back", "code-back", () => send("search_back")),
      button("Step", "code-step", () => send("search_step")),
      button("Drive the robot", "code-drive", () => send("motion_run")))),
    parts.status, prints, parts.verdict, file,
  );
  startEditor(code);
  listExercises(listed, Object.keys(listed)[0].startsWith("assignment") ? null : recall(""));
  events.addEventListener("prints", ({ detail }) => {
    parts.prints.textContent = detail;
    prints.hidden = !detail;
  });
  events.addEventListener("restarted", () => handout && ask("handout", handout));
  return { element: parts.section, focus: () => (editor.refresh(), editor.focus()) };
}
