// The ways in: pasted text, a file, a sample, or a draft from before.

import { byId, element } from "./dom.js";
import { tell } from "./notice.js";
import { fetchSample } from "./server.js";
import { addDraft, forgetDraft, listDrafts } from "./store.js";

const pasted = byId("pasted");

async function open(file, options) {
  location.hash = await addDraft(file, options);
}

function nameFor(text) {
  const words = text.slice(0, 200).replace(/[^\p{L}\p{M}\p{N}’']+/gu, " ").trim().split(" ");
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
    await open(new File([pasted.value], nameFor(pasted.value)), { pasted: true });
  });
  byId("browse").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await open(target.files[0]);
    target.value = "";
  };
  for (const button of document.querySelectorAll("[data-sample]")) {
    button.onclick = async () => open(await fetchSample(button.dataset.sample), { pasted: true });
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

/** Once the text is safe in a draft that could be read. */
export function clearPasted() {
  pasted.value = "";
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
