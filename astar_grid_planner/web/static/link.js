// The button Copy link, and the opening of a link. Python writes and reads what follows the #.

import { send } from "./lab.js";
import { $, element } from "./panels.js";
import { ask } from "./python.js";

const MOST_SENT_CHARACTERS = 20000; // far more than any link has
const LOCAL_NOTE =
  "This link works on this computer only. To share it, put the part that begins with # after the address of any site that has this lab.";

const dialog = element("dialog", "", { id: "link-dialog" });
const title = element("h2", "", { id: "link-title" });
const text = element("p", "", { id: "link-text" });
const field = element("input", "", { id: "link", type: "text", readOnly: true, onfocus: selectLink });
const localNote = element("small", LOCAL_NOTE, { id: "link-local" });

export const hasLink = () => location.hash.startsWith("#link=");

const isLocal = () => ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

function selectLink() {
  field.setSelectionRange(0, field.value.length, "backward");
  field.scrollLeft = 0;
}

function showDialog(heading, sentences, link = "") {
  title.textContent = heading;
  text.textContent = sentences;
  field.value = link;
  field.hidden = !link;
  localNote.hidden = !link || !isLocal();
  if (!dialog.open) dialog.showModal();
  if (link) selectLink();
}

// A stroke that is still on its way belongs in the link.
async function labIsIdle() {
  while (document.body.getAttribute("aria-busy") === "true") await new Promise((resolve) => setTimeout(resolve, 20));
}

async function copyLink() {
  await labIsIdle();
  const link = new URL(location.href);
  try {
    link.hash = (await ask("link")).fragment;
  } catch ({ message }) {
    return showDialog("No link was made", message);
  }
  const holds = "It opens this map with the same start, goal, settings and step.";
  try {
    await navigator.clipboard.writeText(link.href);
    showDialog("The link is copied", holds, link.href);
  } catch {
    showDialog("Copy this link", `The browser did not let the page copy it, so copy it from the box below. ${holds}`, link.href);
  }
}

async function openLink() {
  if (!hasLink()) return;
  const fragment = location.hash.slice(0, MOST_SENT_CHARACTERS);
  dialog.close();
  await labIsIdle();
  document.body.setAttribute("aria-busy", true);
  await ask("open_link", { fragment }).catch(({ message }) => showDialog("This link cannot be opened", message));
  send();
}

export async function startLinks() {
  const form = element("form", "", { method: "dialog" });
  form.append(title, text, field, localNote, element("button", "Close", { className: "main" }));
  field.setAttribute("aria-label", "The link");
  dialog.setAttribute("aria-labelledby", title.id);
  dialog.setAttribute("aria-describedby", text.id);
  dialog.append(form);
  document.body.append(dialog);
  $("#ways").append(element("button", "Copy link", { id: "copy-link", onclick: ({ detail }) => detail < 2 && copyLink() }));
  window.addEventListener("hashchange", openLink);
  await openLink();
}
