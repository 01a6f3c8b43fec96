// The page's one way to Python: the lab's server, or on the site a worker. web/api.py has the routes.

const siteFile = document.querySelector("meta[name=site]").content;

// On the site: what site.json says. Otherwise null.
export const site = siteFile ? await (await fetch(siteFile)).json() : null;
const call = site ? (await import("./site/worker_link.js")).connect(site) : callServer;

// Gives { json }, or { name, blob } for a file.
async function callServer(route, order) {
  const content = order instanceof FormData ? { body: order } : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  const response = await fetch(`api/${route}`, order && { method: "POST", ...content }).catch(() => {
    throw new Error("The lab has stopped. Run astar-grid lab again.");
  });
  if (response.status === 409) location.reload(); // the lab was restarted, perhaps on another map
  if (!response.ok) throw new Error((await response.json()).error);
  const name = response.headers.get("Content-Disposition")?.match(/"(.+)"/)[1];
  return name ? { name, blob: await response.blob() } : { json: await response.json() };
}

// `order` is an object or a FormData. An error's message is a sentence for the user.
export const ask = async (route, order) => (await call(route, order)).json;

export function saveFile(name, blob) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name }).click();
}

export async function download(route, order) {
  const { name, blob } = await call(route, order);
  saveFile(name, blob);
}
