// What the dock says and offers: a summary, or a question about the selected place.

import { byId } from "./dom.js";

const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function summary(places, mode, progress) {
  if (progress !== undefined) return { question: "Reading…", detail: percent(progress) };
  const open = places.filter((place) => place.kind === "suggested").length;
  const paragraphs = counted(places.filter((place) => place.broken).length, "paragraph");
  const noun = mode === "divide" ? "suggested break" : "suggestion";
  return { question: open ? counted(open, noun) : "Nothing to suggest", detail: paragraphs };
}

function offer({ kind, old, broken, confidence }, mode, chance) {
  if (kind === "suggested") {
    const question = old ? "Join these paragraphs?" : mode === "divide" ? "Break here?" : "Split here?";
    return { question, detail: percent(confidence), yes: "Accept", no: "Reject" };
  }
  const detail = chance === undefined ? "" : `${percent(chance)} for a break`;
  if (broken) return { question: "Your break", detail, no: old ? "Join" : "Remove" };
  return { question: old ? "Joined" : "No break", detail, yes: "Add a break" };
}

export function drawDock({ manuscript, places, place, mode, progress, choices }) {
  const shown = place ? offer(place, mode, manuscript.chanceAt(place.position)) : summary(places, mode, progress);
  // For screen readers, which do not see the mark.
  shown.context = place && `Before: ${manuscript.text.slice(place.position, place.position + 60)}`;
  for (const id of ["question", "detail", "context", "yes", "no"]) {
    Object.assign(byId(id), { textContent: shown[id] ?? "", hidden: !shown[id] });
  }
  byId("undo").disabled = !choices.steps.length;
  byId("redo").disabled = !choices.undone.length;
  Object.assign(byId("progress"), { hidden: progress === undefined, value: progress ?? 0 });
}
