// Connects the mouse, the keys and the buttons to a desk.

import { byId } from "./dom.js";
import { copy, download } from "./output.js";
import { onStripPointed } from "./strip.js";

/** The gap that a pointer means: the nearest, if it is within so many units. */
const NEAR = 60;

export function connect(desk) {
  const { signal } = desk;
  const whenReady = (handler) => (event) => desk.manuscript && handler(event);
  const on = (target, type, handler) => target.addEventListener(type, whenReady(handler), { signal });

  const buttons = {
    previous: () => desk.toSuggestion(-1),
    next: () => desk.toSuggestion(1),
    yes: () => desk.answer(true),
    no: () => desk.answer(false),
    undo: () => desk.undo(),
    redo: () => desk.redo(),
    copy: () => copy(desk),
    download: () => download(desk),
  };
  for (const [id, action] of Object.entries(buttons)) on(byId(id), "click", action);
  on(byId("modes"), "change", (event) => desk.setMode(event.target.value));
  on(byId("slider"), "input", (event) => desk.slide(event.target.valueAsNumber));
  // After a click on a control, Enter and the arrows should still act on the text.
  on(byId("desk"), "click", (event) => {
    if (event.detail && event.target.closest("button, input")) byId("text").focus({ preventScroll: true });
  });
  on(document, "keydown", (event) => press(desk, event));

  on(byId("text"), "click", (event) => click(desk, event));
  on(byId("text"), "pointermove", (event) => hover(desk, event));
  on(byId("text"), "pointerleave", () => (byId("ghost").hidden = true));
  const jump = (share) => desk.page.scrollTo(Math.floor(share * (desk.manuscript.text.length - 1)), 0.5);
  onStripPointed((share) => desk.manuscript && jump(share), signal);

  for (const type of ["scroll", "resize"]) on(window, type, () => desk.drawStrip());
  on(matchMedia("(prefers-color-scheme: dark)"), "change", () => desk.drawStrip());
  on(window, "pagehide", () => desk.save());
}

function press(desk, event) {
  const { key, target } = event;
  const slide = (by) => desk.slide(byId("slider").valueAsNumber + by);
  const shortcuts = {
    z: () => (event.shiftKey ? desk.redo() : desk.undo()),
    y: () => desk.redo(),
  };
  const anywhere = {
    j: () => desk.toSuggestion(1),
    k: () => desk.toSuggestion(-1),
    "[": () => slide(-1),
    "]": () => slide(1),
    "?": () => byId("keys").togglePopover(),
    backspace: () => desk.answer(false),
    delete: () => desk.answer(false),
  };
  const inText = {
    arrowright: () => desk.toSentence(1),
    arrowleft: () => desk.toSentence(-1),
    enter: () => desk.answer(true),
    escape: () => desk.select(undefined),
  };
  if (event.altKey || target.matches("select") || (key === "Escape" && byId("keys").matches(":popover-open"))) return;
  const plain = target.matches("button, input, a") ? anywhere : { ...anywhere, ...inText };
  const action = (event.ctrlKey || event.metaKey ? shortcuts : plain)[key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
}

function gapUnder(desk, event) {
  const position = desk.page.positionAt(event);
  const gap = desk.manuscript.nearestGap(position);
  return Math.abs(gap - position) <= NEAR ? gap : undefined;
}

function click(desk, event) {
  const { position } = event.target;
  byId("ghost").hidden = true;
  if (position !== undefined && position === desk.place?.position) desk.toggle();
  else if (position !== undefined) desk.select(position);
  else if (getSelection().isCollapsed) desk.select(gapUnder(desk, event));
}

function hover(desk, event) {
  const ghost = byId("ghost");
  const gap = event.pointerType === "mouse" && !event.target.matches(".mark") ? gapUnder(desk, event) : undefined;
  ghost.hidden = gap === undefined;
  if (ghost.hidden) return;
  const [letter, paper] = [desk.page.rectangle(gap), byId("paper").getBoundingClientRect()];
  Object.assign(ghost.style, {
    left: `${letter.left - paper.left - 3}px`,
    top: `${letter.top - paper.top}px`,
    height: `${letter.height}px`,
  });
}
