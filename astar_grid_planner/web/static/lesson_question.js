// A step that asks for a prediction, plays what happens, and then gives the answer.

import { element } from "./panels.js";

const SHORT_CHOICE = 16; // characters; longer ones get a row each
const FRAME_MS = 90;
const SHORTEST_FILM_MS = 1400;
const LONGEST_FILM_MS = 4000;

function play(picture, signal) {
  const { lastFrame } = picture;
  const isStill = lastFrame === 0 || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const durationMs = Math.min(Math.max(FRAME_MS * lastFrame, SHORTEST_FILM_MS), LONGEST_FILM_MS);
  const beganMs = performance.now();
  return new Promise((resolve) => {
    (function advance() {
      const share = isStill || signal.aborted ? 1 : Math.min((performance.now() - beganMs) / durationMs, 1);
      picture.seek(Math.floor(share * lastFrame));
      if (share < 1) setTimeout(advance, 30);
      else resolve();
    })();
  });
}

function slider(picture) {
  const input = element("input", "", { type: "range", min: 0, max: picture.lastFrame, value: picture.frame });
  const describe = () => (input.ariaValueText = picture.captions.join(" "));
  input.oninput = () => {
    picture.seek(input.valueAsNumber);
    describe();
  };
  describe();
  const label = element("label", "Replay the search");
  label.append(input);
  return label;
}

function stepper(picture, screen) {
  const text = () => (picture.frame < picture.lastFrame ? "Expand the next cell" : "Search again");
  const button = element("button", text(), { id: "lesson-expand", className: "main" });
  button.onclick = () => {
    picture.seek((picture.frame + 1) % (picture.lastFrame + 1));
    button.textContent = text();
    screen.announce(picture.captions[0]);
  };
  return button;
}

// `step.chosen` keeps the prediction, for when the learner comes back to the step.
export function askQuestion(step, screen) {
  const { picture, signal } = screen;
  const { choices, answer } = step;
  const buttons = choices.map(({ text }, index) => element("button", text, {
    className: choices.length === 1 ? "main" : "",
    onclick: ({ detail }) => detail < 2 && choose(index), // a double click on Next is no answer
  }));
  screen.choices.append(...buttons);
  if (choices.some(({ text }) => text.length > SHORT_CHOICE)) screen.choices.classList.add("long");
  else if (choices[0].place) screen.choices.classList.add("lettered");

  function begin() {
    buttons.forEach((button) => (button.ariaDisabled = true));
    buttons[step.chosen].classList.add("chosen");
    picture.show(answer.picture);
  }

  function reveal() {
    const { is_right: isRight } = choices[step.chosen];
    buttons.forEach((button, index) => {
      button.disabled = true;
      if (choices[index].is_right) button.classList.add("right");
    });
    screen.choices.classList.add("answered");
    screen.showAnswer(answer.paragraphs, isRight === null ? "" : isRight ? "Right." : "Not quite.");
    const control = { slider, button: stepper }[answer.control]?.(picture, screen);
    if (control) screen.control.append(control);
    screen.next.hidden = false;
    return answer.control === "button" ? control : screen.next;
  }

  async function choose(index) {
    if (step.chosen !== undefined) return;
    step.chosen = index;
    begin();
    if (answer.control !== "button") await screen.whileBusy(play(picture, signal));
    if (signal.aborted) return;
    reveal().focus({ preventScroll: true });
    screen.next.scrollIntoView({ block: "nearest" });
  }

  function choiceAt(event) {
    const here = picture.placeOf(event);
    const isUnder = ({ place }) => place?.every((part, axis) => Math.abs(part - here[axis]) <= picture.film.brush_m / 2);
    return step.chosen === undefined ? choices.findIndex(isUnder) : -1;
  }

  picture.canvas.onclick = (event) => choiceAt(event) >= 0 && choose(choiceAt(event));
  picture.canvas.onpointermove = (event) => picture.canvas.classList.toggle("points", choiceAt(event) >= 0);
  screen.next.hidden = true;
  if (step.chosen === undefined) return;
  begin();
  if (answer.control !== "button") picture.seek(picture.lastFrame);
  reveal();
}
