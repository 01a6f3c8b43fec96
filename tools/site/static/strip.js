// A strip at the bottom of the window, which says what Python is waiting for.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const [strip, words, bar] = [make("div", { id: "strip", hidden: true }), make("span", { role: "status" }), make("progress", { ariaLabel: "Loading" })];
strip.append(words, bar);
document.body.append(strip);
document.head.append(make("link", { rel: "stylesheet", href: new URL("site.css", import.meta.url) }));

// With no text it is hidden. `share` runs from 0 to 1, and is NaN if it is not known.
export function showStrip(text, share) {
  strip.hidden = !text;
  if (words.textContent !== text) words.textContent = text;
  bar.hidden = share === undefined;
  if (share >= 0) bar.value = share;
  else bar.removeAttribute("value");
}
