// "Write A*". The site has an editor. The lab's server runs no code that a page sends, so there it says what to do.

import { $, element } from "./panels.js";
import { site } from "./python.js";

const button = element("button", "Write A*", { id: "to-writing", ariaExpanded: "false", onclick: () => show(button.ariaExpanded !== "true") });
let panel; // a promise of { element, focus }

function instructions() {
  const section = element("section", "", { id: "writing", tabIndex: -1 });
  section.style.gridColumn = "1 / -1";
  section.append(
    element("h2", "Write your own A*"),
    element("p", "On your own computer, you write in your own editor. Run these commands in a terminal. The lab then runs your file again whenever you save it."),
    element("pre", "astar-grid exercise\nastar-grid check my_astar.py\nastar-grid lab --search my_astar.py"),
  );
  return { element: section, focus: () => section.focus() };
}

async function show(isOpen) {
  button.ariaExpanded = `${isOpen}`;
  history.replaceState({ ...history.state, isWriting: isOpen }, ""); // for a reload
  panel ??= site ? import("./site/editor.js").then(({ makeEditor }) => makeEditor()) : instructions();
  const made = await panel;
  if (!made.element.isConnected) $("#lab main").prepend(made.element);
  made.element.hidden = button.ariaExpanded !== "true";
  if (!made.element.hidden) made.focus();
}

export async function startWriting() {
  $("#ways").append(button);
  if (history.state?.isWriting) await show(true);
}

export const openWriting = () => show(true);
