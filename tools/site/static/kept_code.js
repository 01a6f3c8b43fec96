// A student's code stays in the browser, as plain text under the name of its exercise. This is format 1.
// Code that was replaced is a JSON list, under `earlier:` and that name.
// Several sites may share one server, so the name begins with the site's folder.

const PREFIX = `astar_code_1:${new URL(".", location).pathname}:`;

export function recall(exercise) {
  try {
    return localStorage.getItem(PREFIX + exercise);
  } catch {
    return null;
  }
}

// Gives false if the browser refuses.
export function store(exercise, code) {
  try {
    localStorage.setItem(PREFIX + exercise, code);
    return true;
  } catch {
    return false;
  }
}

// Tells of what is typed in another tab, so that an old tab cannot overwrite it.
export function watch(listener) {
  addEventListener("storage", ({ key, newValue }) => key?.startsWith(PREFIX) && newValue !== null && listener(key.slice(PREFIX.length), newValue));
}
