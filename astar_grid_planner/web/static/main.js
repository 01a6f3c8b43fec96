// Shows the lesson or the full lab, and leads from each to the other.

import { openLab } from "./lab.js";
import { openLesson, pauseLesson } from "./lesson.js";
import { recall, remember } from "./lesson_memory.js";
import { hasLink, startLinks } from "./link.js";
import { $, element } from "./panels.js";
import { ask } from "./python.js";
import { openWriting, startWriting } from "./writing.js";

const notice = element("div", "", { id: "loading", hidden: true });
const noticeText = element("p", "", { role: "status" });
const lessonButton = element("button", "Lesson", { id: "to-lesson", onclick: chooseLesson });
let labIsOpen; // a promise, from the first time that the lab is shown

const isLabUnready = () => $("#lab").classList.contains("unready");

function showNotice(text) {
  notice.hidden = false;
  noticeText.textContent = text;
}

function showFailure({ message }) {
  showNotice(message);
  document.body.setAttribute("aria-busy", false);
}

// The entry in the history says which is on show, so that a reload stays there.
function show(way) {
  $("#lesson").hidden = way !== "lesson";
  $("#lab").hidden = way !== "lab";
  notice.hidden = true;
  history.replaceState({ ...history.state, way }, "");
}

async function startLab() {
  await openLab();
  $("#lab").classList.remove("unready");
  if (!$("#lab").hidden) notice.hidden = true;
  await Promise.all([startLinks(), startWriting()]);
}

// Gives true if the lab is open and still on show.
async function showLab() {
  pauseLesson();
  show("lab");
  if (isLabUnready()) {
    document.body.setAttribute("aria-busy", true);
    showNotice("The full lab is loading. This takes a few seconds.");
  }
  try {
    await (labIsOpen ??= startLab());
    return !$("#lab").hidden;
  } catch (error) {
    if (isLabUnready()) labIsOpen = null; // the next click tries again
    if (!$("#lab").hidden) showFailure(error);
    return false;
  }
}

async function chooseLab(then) {
  remember("way", "lab");
  if (await showLab()) then();
}

function showLesson() {
  show("lesson");
  const toLab = () => chooseLab(() => Object.assign($("#lab h1"), { tabIndex: -1 }).focus({ preventScroll: true }));
  return openLesson({ toLab, toWriting: () => chooseLab(openWriting) }).catch(showFailure);
}

function chooseLesson() {
  remember("way", "lesson");
  // With an opened link still in the address, pasting it again would not be noticed.
  if (hasLink() && !isLabUnready()) history.replaceState(history.state, "", location.pathname + location.search);
  showLesson();
}

async function startsWithLesson() {
  if (history.state?.way) return history.state.way === "lesson";
  return !hasLink() && recall("way") !== "lab" && (await ask("start")).starts_with_lesson;
}

document.body.setAttribute("aria-busy", true);
$("#lab").classList.add("unready");
$("#ways").prepend(lessonButton);
notice.append(noticeText, element("button", "Go to the lesson", { onclick: chooseLesson }));
$("#lesson").before(notice);
window.addEventListener("hashchange", () => hasLink() && showLab());
await startsWithLesson().then((isLesson) => (isLesson ? showLesson() : showLab()), showFailure);
