// Explains a word or a setting where it stands, when it is pointed at, touched or given the focus.

const EDGE_PX = 8;
let meanings = {};

// Marks an element as the word `term`, if Python has a meaning for it.
export function asTerm(part, term) {
  if (term in meanings) part.dataset.term = term;
  return part;
}

export function explainTerms(terms, area, tip) {
  meanings = terms;
  const hide = () => (tip.hidden = true);

  function show({ target }) {
    const word = target.closest("[data-term]");
    if (!word) return hide();
    const { term, idle } = word.dataset;
    tip.textContent = [meanings[term], idle && `It has no effect now. ${idle}`].filter(Boolean).join(" ");
    tip.hidden = false;
    const { left, top, bottom } = word.getBoundingClientRect();
    const fitsBelow = bottom + tip.offsetHeight + EDGE_PX < innerHeight;
    tip.style.left = `${Math.max(Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - EDGE_PX), 0) + scrollX}px`;
    tip.style.top = `${(fitsBelow ? bottom + 3 : top - tip.offsetHeight - 3) + scrollY}px`;
  }

  for (const type of ["pointerover", "focusin", "click"]) area.addEventListener(type, show);
  for (const type of ["focusout", "input", "mouseleave"]) area.addEventListener(type, hide);
  document.addEventListener("keydown", hide);
}
