// The strip in the margin: the probability of a break, from the start of the text to its end.

import { byId } from "./dom.js";
import { countBelow } from "./offsets.js";

const ROW = 2;
const canvas = byId("strip");

export function onStripPointed(callback, signal) {
  const point = (event) => {
    const { top, height } = canvas.getBoundingClientRect();
    callback(Math.min(Math.max((event.clientY - top) / height, 0), 1));
  };
  const press = (event) => {
    canvas.setPointerCapture(event.pointerId);
    point(event);
  };
  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("pointermove", (event) => canvas.hasPointerCapture(event.pointerId) && point(event), { signal });
}

/** A bar a gap. In a long text a row stands for many gaps, and shows their mean. */
export function drawStrip({ text, gaps, chances }, places, [first, last]) {
  const { width, height } = canvas.getBoundingClientRect();
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const { color: plain, caretColor: suggested, outlineColor: chosen } = getComputedStyle(canvas);
  const paint = (colour, alpha, ...box) => {
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha }).fillRect(...box);
  };
  const y = (position) => (position / text.length) * (height - ROW);

  paint(plain, 0.14, 0, y(first), width, Math.max(y(last) - y(first) + ROW, 6));
  paint(plain, 0.5, 0, 0, 1, height);
  const rows = new Map();
  for (const [index, position] of gaps.entries()) {
    const top = ROW * Math.round(y(position) / ROW);
    if (!rows.has(top)) rows.set(top, []);
    rows.get(top).push(index);
  }
  for (const [top, indices] of rows) {
    const mean = indices.reduce((sum, index) => sum + chances[index], 0) / indices.length;
    const at = (position) => countBelow(places, position, (place) => place.position);
    const kinds = places.slice(at(gaps[indices[0]]), at(gaps[indices.at(-1)] + 1)).map((place) => place.kind);
    const colour = kinds.includes("chosen") ? chosen : kinds.includes("suggested") ? suggested : plain;
    paint(colour, colour === plain ? 0.55 : 0.9, 1, top, 2 + mean * (width - 3), ROW);
  }
}
