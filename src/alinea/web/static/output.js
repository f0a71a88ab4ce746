// Hands the result over: to the clipboard, or as a file.

import { element } from "./dom.js";
import { tell } from "./notice.js";
import { rewrite } from "./server.js";

function result(desk, asText) {
  if (desk.scored !== "all") throw new Error("Alinea has not read to the end yet. The result is ready when it has.");
  return rewrite(desk.file, desk.manuscript.changes(desk.places), asText);
}

export async function download(desk) {
  const file = await result(desk);
  const link = element("a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function copy(desk) {
  if (!navigator.clipboard) throw new Error("Browsers allow copying only on localhost or HTTPS. Use Download.");
  // Pasted text goes back as it was spelt; a file may be an archive, or in another encoding.
  const text = result(desk, !desk.state.pasted).then((file) => new Blob([file], { type: "text/plain" }));
  // Safari takes a write only during the click, so it is given the promise.
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  tell("Copied.");
}
