// The checker's verdict as elements. web/writing_routes.py gives its words and pictures.

import { element, holding } from "../panels.js";

const paragraphs = (texts) => texts.filter(Boolean).map((text) => element("p", text));

function faultOf({ mistake, texts, pictures, key, answers, case: drawn }) {
  const figures = pictures.map(([title, src]) => holding("figure", [element("figcaption", title), element("img", "", { src, alt: "The case follows as text." })]));
  const asText = drawn ? [holding("details", [element("summary", "The case as text"), element("pre", drawn)])] : [];
  const parts = [...paragraphs(texts), holding("div", figures, { className: "pictures" }), ...paragraphs([key, ...answers]), ...asText];
  return holding("article", [element("h4", `Mistake: ${mistake.replaceAll("_", " ")}`), ...parts]);
}

export function verdictOf({ tasks }) {
  return tasks.flatMap(({ title, skills, faults, notes }) => [
    element("h3", title),
    ...faults.map(faultOf),
    holding("ul", skills.map(([skill, verdict]) => element("li", `${skill}: ${verdict}`, { className: verdict === "yes" ? "earned" : "problem" }))),
    ...paragraphs(notes),
  ]);
}
