// What the page remembers of a visit. The browser may refuse to store it, and the page works all the same.
// A cookie outlives the local server's port. In another site's iframe, only localStorage may be allowed.

const YEAR_S = 365 * 24 * 3600;

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

// `value` is a word or a number.
export function remember(name, value) {
  attempt(() => (document.cookie = `astar_${name}=${value}; max-age=${YEAR_S}; samesite=lax`));
  attempt(() => localStorage.setItem(`astar_${name}`, value));
}

export function recall(name) {
  const cookie = attempt(() => document.cookie.match(`(?:^|; )astar_${name}=([^;]*)`)[1]);
  return cookie ?? attempt(() => localStorage.getItem(`astar_${name}`));
}
