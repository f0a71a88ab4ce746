// The ways in: pasted text, a file, a sample, or a draft from before.

import { byId, element } from "./dom.js";
import { tell } from "./notice.js";
import { fetchSample } from "./server.js";
import { addDraft, forgetDraft, listDrafts } from "./store.js";

/** A text box takes seconds to lay out a book, so a paste this long goes straight to the desk. */
const LONG_PASTE = 50_000;
const pasted = byId("pasted");

async function open(file, options) {
  location.hash = await addDraft(file, options);
}

const openText = (text) => open(new File([text], nameFor(text)), { pasted: true });

function nameFor(text) {
  const words = text.trimStart().slice(0, 200).split("\n")[0].replace(/[^\p{L}\p{M}\p{N}’']+/gu, " ").trim().split(" ");
  return `${[...words.slice(0, 5).join(" ")].slice(0, 32).join("") || "Pasted"}.txt`;
}

export function connectStart() {
  pasted.value = sessionStorage.getItem("pasted") ?? "";
  addEventListener("pagehide", () => sessionStorage.setItem("pasted", pasted.value));
  pasted.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste").requestSubmit();
  };
  byId("paste").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!pasted.value.trim()) return tell("Paste some text first, or try a sample.");
    await openText(pasted.value);
  });
  pasted.onpaste = (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (pasted.value || text.length < LONG_PASTE) return;
    event.preventDefault();
    openText(text);
  };
  byId("browse").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await open(target.files[0]);
    target.value = "";
  };
  for (const button of document.querySelectorAll("[data-sample]")) {
    button.onclick = async () => openText(await fetchSample(button.dataset.sample));
  }

  const holdsFile = (event) => event.dataTransfer.types.includes("Files");
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!holdsFile(event)) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open(event.dataTransfer.files[0]);
    });
  }
}

/** Empties the box once its text is safe in a draft that could be read. */
export async function clearPasted(file) {
  if (pasted.value && pasted.value === (await file.text())) pasted.value = "";
}

export function drawShelf() {
  const items = listDrafts().map(({ id, name, touched }) => {
    const forget = async () => {
      if (confirm(`Remove “${name}” and your choices in it from this browser?`)) await forgetDraft(id);
      drawShelf();
    };
    return element(
      "li",
      {},
      element("a", { href: `#${id}` }, name),
      element("time", {}, new Date(touched).toLocaleDateString(undefined, { dateStyle: "medium" })),
      element("button", { className: "link", onclick: forget }, "Remove"),
    );
  });
  byId("shelf").hidden = !items.length;
  byId("shelf").querySelector("ul").replaceChildren(...items);
}
