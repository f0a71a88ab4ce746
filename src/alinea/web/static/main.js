// Shows the first screen, or the draft that the address names.

import { connect } from "./controls.js";
import { Desk } from "./desk.js";
import { byId, element } from "./dom.js";
import { warn } from "./notice.js";
import { fetchModels } from "./server.js";
import { clearPasted, connectStart, drawShelf } from "./start.js";
import { forgetDraft, loadDraft } from "./store.js";

let leave;

async function show() {
  leave?.();
  const closing = new AbortController();
  leave = () => closing.abort();
  const draft = await loadDraft(location.hash.slice(1));
  closing.signal.throwIfAborted();
  [byId("start").hidden, byId("desk").hidden] = [Boolean(draft), !draft];
  document.title = draft ? `${draft.state.name} · Alinea` : "Alinea";
  byId("text").replaceChildren();
  byId("desk").dataset.read = "none";
  scrollTo(0, 0);
  if (!draft) return drawShelf();

  const desk = new Desk(draft, closing.signal);
  leave = () => {
    if (desk.manuscript) desk.save();
    closing.abort();
  };
  byId("name").textContent = draft.state.name;
  byId("notice").hidden = true;
  byId("text").focus({ preventScroll: true });
  connect(desk);
  if (draft.analysis) desk.restore(draft.analysis);
  const model = await offerModels(desk, draft.analysis?.model);
  if (!draft.analysis) await readAnew(desk, model, draft.state);
}

async function offerModels(desk, used) {
  const [models, select] = [await fetchModels(), byId("model")];
  const names = used && !models.includes(used) ? [...models, used] : models;
  select.replaceChildren(...names.map((name) => element("option", { value: name, disabled: !models.includes(name) }, name)));
  select.value = used ?? models[0];
  select.addEventListener("change", () => desk.read(select.value), { signal: desk.signal });
  return select.value;
}

async function readAnew(desk, model, { mode }) {
  const wasOpened = mode !== undefined;
  try {
    await desk.read(model);
    await clearPasted(desk.file);
  } catch (error) {
    // A file that cannot be read is no draft.
    if (!desk.manuscript && !wasOpened && !desk.signal.aborted) {
      await forgetDraft(desk.id);
      location.replace("#");
    }
    throw error;
  }
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") warn(event.reason.message);
});
addEventListener("error", (event) => warn(event.message));
addEventListener("hashchange", show);
history.scrollRestoration = "manual";
connectStart();
show();
