// Runs our Python in a Web Worker. worker_link.js sends it the page's orders.

import { KeptWork } from "./kept_work.js";

const ROOT = new URL("../../", import.meta.url);
const TITLES = { scipy: "SciPy", shapely: "shapely", pillow: "Pillow" };
const address = (name) => new URL(name, ROOT).href;
const tell = (kind, value) => postMessage({ kind, value });
let site, pyodide, answer, keptWork;

// Fetch the large files at once, and count their bytes. Pyodide then gets them from here.
function prefetch() {
  const [realFetch, total] = [fetch, Object.values(site.sizes).reduce((a, b) => a + b)];
  let loaded = 0;
  async function read(name) {
    const response = await realFetch(address(name) + (name.endsWith("lab.zip") ? `?${site.version}` : ""));
    if (!response.ok) throw new Error(`the server has no ${name}`);
    const count = new TransformStream({
      transform(chunk, stream) {
        tell("progress", (0.5 * (loaded += chunk.length)) / total);
        stream.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body.pipeThrough(count)).arrayBuffer();
    return new Response(bytes, { headers: { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "application/zip" } });
  }
  const files = new Map(Object.keys(site.sizes).map((name) => [address(name), read(name)]));
  self.fetch = (url, options) => {
    const file = files.get(`${url}`);
    files.delete(`${url}`);
    return file ?? realFetch(url, options);
  };
  return Promise.all(files.values());
}

async function start() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(address("python/pyodide.js")), import(address("python/pyodide.asm.js")), prefetch(),
  ]);
  for (const [name, entry] of Object.entries(site.lock.packages)) {
    entry.file_name = address((site.own_packages.includes(name) ? "python/" : site.packages_at) + entry.file_name);
  }
  const env = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", XDG_STATE_HOME: KeptWork.STATE };
  pyodide = await loadPyodide({ indexURL: address("python/"), lockFileContents: site.lock, createPyodideModule, env });
  tell("progress", 0.65);
  await pyodide.loadPackage(site.own_packages, { messageCallback() {} });
  pyodide.unpackArchive(await (await fetch(address("python/lab.zip"))).arrayBuffer(), "zip", { extractDir: "/lab" });
  pyodide.runPython("import sys; sys.path.append('/lab')");
  keptWork = await KeptWork.open(pyodide.FS, (text) => tell("not kept", text));
  tell("progress", 0.75);
  const module = await withPackages(() => pyodide.pyimport("astar_grid_planner.web.in_browser"));
  answer = module.start(tell, "/lab/handout");
}

// If Python misses a package that is fetched on demand, fetch it and try again.
async function withPackages(work) {
  try {
    return work();
  } catch (error) {
    const name = error.type === "ModuleNotFoundError" && site.on_demand[pyodide.runPython("sys.last_exc.name.partition('.')[0]")];
    if (!name || name in pyodide.loadedPackages) throw error;
    const title = TITLES[name] ?? name;
    tell("fetching", title);
    await pyodide.loadPackage(name, { messageCallback() {}, errorCallback() {} }).catch(() => {});
    tell("fetching", "");
    if (name in pyodide.loadedPackages) return withPackages(work);
    throw Object.assign(new Error(`This needs the package ${title}, which could not be fetched from ${address(site.packages_at)}. `
      + "Check your connection, or install the lab on your computer. Only vehicles, captures and some images need it."), { isForUser: true });
  }
}

async function reply({ route, order, files }) {
  const proxy = await withPackages(() => answer(route, order, files));
  const [text, content] = proxy.toJs();
  proxy.destroy();
  await keptWork.store();
  return { ...JSON.parse(text), content, work: keptWork.ownName };
}

// Orders are answered one at a time, in their order.
let last = Promise.resolve();
onmessage = ({ data }) => {
  last = last.then(async () => {
    try {
      if (data.site) await start((site = data.site));
      tell(data.site ? "ready" : "reply", data.site ? null : await reply(data));
    } catch (error) {
      const cause = error.message.trim().split("\n").at(-1);
      if (data.site) tell("failed", cause);
      else if (error.pyodide_fatal_error) tell("crashed", cause);
      else tell("reply", { error: error.isForUser ? cause : `Something went wrong in Python: ${cause}` });
    }
  });
};
