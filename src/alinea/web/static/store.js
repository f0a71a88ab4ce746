// Keeps each draft in this browser, so that a reload loses nothing.
//
// A draft's file and analysis are large and seldom change, so they are in IndexedDB. Its state is
// in localStorage, which is written at once: a reload cannot overtake the last choice.

const PREFIX = "alinea:";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("alinea");
opening.onupgradeneeded = () => opening.result.createObjectStore("drafts");
const database = settled(opening);

async function write(change) {
  const transaction = (await database).transaction("drafts", "readwrite");
  change(transaction.objectStore("drafts"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

async function read(key) {
  return settled((await database).transaction("drafts").objectStore("drafts").get(key));
}

export async function addDraft(file, { pasted = false } = {}) {
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  // Its bytes, because a File goes bad when the writer saves over it.
  const source = { name: file.name, bytes: await file.arrayBuffer() };
  await write((drafts) => drafts.put(source, [id, "source"]));
  saveState(id, { name: file.name, pasted });
  return id;
}

export async function loadDraft(id) {
  const [source, analysis] = await Promise.all([read([id, "source"]), read([id, "analysis"])]);
  const state = loadState(id);
  return source && state && { id, file: new File([source.bytes], source.name), analysis, state };
}

export const saveAnalysis = (id, analysis) => write((drafts) => drafts.put(analysis, [id, "analysis"]));

const loadState = (id) => JSON.parse(localStorage.getItem(PREFIX + id));

export function saveState(id, state) {
  localStorage.setItem(PREFIX + id, JSON.stringify({ ...state, touched: Date.now() }));
}

/** Calls back when another tab changes the draft. */
export function watchState(id, callback, signal) {
  const changed = (event) => event.key === PREFIX + id && event.newValue && callback(loadState(id));
  addEventListener("storage", changed, { signal });
}

/** The latest first. */
export function listDrafts() {
  const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids.map((id) => ({ id, ...loadState(id) })).sort((a, b) => b.touched - a.touched);
}

export function forgetDraft(id) {
  localStorage.removeItem(PREFIX + id);
  return write((drafts) => ["source", "analysis"].forEach((part) => drafts.delete([id, part])));
}
