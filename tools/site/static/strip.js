// A strip at the bottom of the window, which says what Python is waiting for.

import { element } from "../panels.js";

const [strip, words, bar] = [element("div", "", { id: "strip", hidden: true }), element("span", "", { role: "status" }), element("progress", "", { ariaLabel: "Loading" })];
strip.append(words, bar);
document.body.append(strip);
document.head.append(element("link", "", { rel: "stylesheet", href: new URL("site.css", import.meta.url) }));

// With no text it is hidden. `share` runs from 0 to 1, and is NaN if it is not known.
export function showStrip(text, share) {
  strip.hidden = !text;
  if (words.textContent !== text) words.textContent = text;
  bar.hidden = share === undefined;
  if (share >= 0) bar.value = share;
  else bar.removeAttribute("value");
}
