// The lesson: one step on the screen at a time. lab/lesson/steps.py has its words, figures and answers.

import { recall, remember } from "./lesson_memory.js";
import { loadFloors, Picture } from "./lesson_picture.js";
import { askQuestion } from "./lesson_question.js";
import { offerWalls } from "./lesson_walls.js";
import { looks } from "./map_view.js";
import { $, element } from "./panels.js";
import { ask } from "./python.js";

let loading, steps, ways, index;
let leaving = new AbortController(); // ends what the step on show has begun
let tasks = 0;

function box(className, ...children) {
  const made = element("div", "", { className });
  made.append(...children);
  return made;
}

// A new term stands in [brackets]. No line ends inside a sum.
function paragraph(text, tag = "p") {
  const made = element(tag);
  const unbroken = text.replace(/ ([=+]) /g, "\u00a0$1\u00a0");
  made.append(...unbroken.split(/[[\]]/).map((part, i) => (i % 2 ? element("dfn", part) : part)));
  return made;
}

// The full lab says for itself when it is busy.
function showBusy() {
  if (!$("#lesson").hidden) document.body.setAttribute("aria-busy", tasks > 0);
}

async function whileBusy(promise) {
  tasks += 1;
  showBusy();
  try {
    return await promise;
  } finally {
    tasks -= 1;
    showBusy();
  }
}

function topBar() {
  const progress = element("progress", "", { max: steps.length, value: index + 1, ariaHidden: true });
  const toLab = element("button", "Skip to the full lab", { id: "to-lab", onclick: ways.toLab });
  return box("top", element("h1", "Learn A*"), element("span", `Step ${index + 1} of ${steps.length}`, { id: "lesson-count" }), progress, toLab);
}

function endings() {
  return [
    element("button", "Write A* yourself", { id: "lesson-write", className: "main", onclick: ways.toWriting }),
    element("button", "Explore the full lab", { id: "lesson-lab", onclick: ways.toLab }),
    element("button", "Start the lesson again", { id: "lesson-again", onclick: startAgain }),
  ];
}

function startAgain() {
  for (const step of steps) delete step.chosen;
  goTo(0);
}

function showStep() {
  leaving.abort();
  leaving = new AbortController();
  const step = steps[index];
  const heading = element("h2", step.title, { tabIndex: -1 });
  const rules = element("ol");
  rules.append(...step.rules.map((rule) => paragraph(rule, "li")));
  const question = element("p", step.question, { id: "lesson-question" });
  const answer = Object.assign(box("answer"), { role: "status" });
  const spoken = element("p", "", { className: "spoken", role: "status" });
  const back = element("button", "Back", { id: "lesson-back", hidden: index === 0, onclick: () => goTo(index - 1) });
  const screen = {
    picture: new Picture(step.picture),
    choices: Object.assign(box("choices"), { role: "group" }),
    control: box("control"),
    next: element("button", "Next", { id: "lesson-next", className: "main", hidden: step === steps.at(-1), onclick: () => goTo(index + 1) }),
    signal: leaving.signal,
    whileBusy,
    announce: (text) => (spoken.textContent = text),
    showAnswer(paragraphs, verdict) {
      answer.replaceChildren(...paragraphs.map((text) => paragraph(text)));
      if (verdict) answer.firstChild.prepend(element("b", verdict, { id: "lesson-verdict" }), " ");
    },
  };
  screen.choices.setAttribute("aria-labelledby", question.id);
  const idea = box("idea", heading, ...step.idea.map((text) => paragraph(text)), rules);
  const task = box("task", question, screen.choices, answer, screen.control);
  const page = Object.assign(box("page", idea, screen.picture.root, task, box("turn", back, screen.next), spoken), { role: "main" });
  $("#lesson").replaceChildren(topBar(), page);
  if (step.answer) askQuestion(step, screen);
  else if (step.walls) offerWalls(step, screen);
  else screen.choices.append(...endings());
  screen.picture.draw();
  heading.focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

function goTo(wanted) {
  index = wanted;
  remember("step", index);
  history.replaceState({ ...history.state, step: index }, ""); // a reload keeps this, even with no storage
  showStep();
}

async function load() {
  const lesson = await ask("lesson");
  await Promise.all(lesson.steps.flatMap(({ picture, answer }) => [picture, answer?.picture]).filter(Boolean).map(loadFloors));
  Object.assign(looks, { ...lesson.looks, ...looks });
  const kept = Number(history.state?.step ?? recall("step"));
  steps = lesson.steps;
  index = kept in steps ? kept : 0;
}

// Call it each time that #lesson comes on show. `toLab` and `toWriting` lead out of it.
export async function openLesson(waysOut) {
  ways = waysOut;
  loading ??= load().catch((error) => {
    loading = null;
    throw error;
  });
  await whileBusy(loading.then(() => $("#lesson").hidden || showStep()));
}

// Call it just before #lesson is hidden.
export function pauseLesson() {
  leaving.abort();
  if (!$("#lesson").hidden) document.body.setAttribute("aria-busy", false);
}
