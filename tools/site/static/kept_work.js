// Python keeps the lab's work in files, which a closed tab loses. This copies them into the browser's storage.
// Each tab writes only its own file, so several can be open at once.

const NOT_KEPT = "This browser does not let the lab keep your work. Use Save map before you close the page.";

const done = (request) => new Promise((resolve, reject) => {
  request[request instanceof IDBTransaction ? "oncomplete" : "onsuccess"] = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error);
});

export class KeptWork {
  static STATE = "/state";
  static FOLDER = "/state/astar_grid_planner/lab";

  static async open(FS, warn) {
    const kept = Object.assign(new KeptWork(), { FS, warn, stored: new Map(), ownName: null });
    FS.mkdirTree(KeptWork.FOLDER);
    try {
      const opening = indexedDB.open("astar_grid_planner", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("work", { keyPath: "name" });
      kept.database = await done(opening);
      for (const { name, text, changed } of await done(kept.database.transaction("work").objectStore("work").getAll())) {
        FS.writeFile(`${KeptWork.FOLDER}/${name}`, text);
        FS.utime(`${KeptWork.FOLDER}/${name}`, changed, changed);
        kept.stored.set(name, { text, node: kept.node(name) });
      }
    } catch {
      // `store` says so, when there is something to keep.
    }
    return kept;
  }

  // Python replaces a file whole, so a changed file is a new node.
  node(name) {
    return this.FS.stat(`${KeptWork.FOLDER}/${name}`).ino;
  }

  async store() {
    const names = this.FS.readdir(KeptWork.FOLDER).filter((name) => name.endsWith(".json"));
    const changed = names.filter((name) => this.node(name) !== this.stored.get(name)?.node);
    const gone = [...this.stored].filter(([name]) => !names.includes(name));
    if (changed.length + gone.length === 0) return;
    try {
      const transaction = this.database.transaction("work", "readwrite");
      const table = transaction.objectStore("work");
      const texts = changed.map((name) => [name, this.FS.readFile(`${KeptWork.FOLDER}/${name}`, { encoding: "utf8" })]);
      for (const [name, text] of texts) table.put({ name, text, changed: Date.now() });
      // The tab that it came from may have changed it since.
      for (const [name, { text }] of gone) table.get(name).onsuccess = ({ target }) => target.result?.text === text && table.delete(name);
      await done(transaction);
      for (const [name] of gone) this.stored.delete(name);
      for (const [name, text] of texts) this.stored.set((this.ownName = name), { text, node: this.node(name) });
      if (!names.includes(this.ownName)) this.ownName = null;
      this.warn("");
    } catch {
      this.warn(NOT_KEPT);
    }
  }
}
