// Turns a manuscript and its places into paragraphs, and a paragraph into elements.

import { element } from "./dom.js";
import { countBelow } from "./offsets.js";

/** The units of text in a sheet, which the browser lays out as one. */
export const SHEET = 5000;
const BRACKETS = "「『（";
/** Browsers show a line end as a space, even in Japanese and Chinese. */
const UNSPACED_WRAP = /(?<=[\u3001-\u9fff\uff01-\uff9f])([ \t\r\u3000]*\n\s*)/;

export function paragraphsOf({ text, parts }, places) {
  const paragraphs = [];
  for (const place of places) {
    if (place.broken) {
      const part = parts[countBelow(parts, place.position + 1, (each) => each.start) - 1];
      paragraphs.push({ start: place.position, part, marks: [] });
    }
    if (place.kind !== "plain" || place.selected) paragraphs.at(-1).marks.push(place);
  }
  paragraphs.forEach((paragraph, index) => (paragraph.end = paragraphs[index + 1]?.start ?? text.length));
  return paragraphs.flatMap((paragraph) => (paragraph.end - paragraph.start > 3 * SHEET ? runs(text, paragraph) : paragraph));
}

/** A wall as long as a book would take seconds to lay out, so it is shown as several runs. */
function runs(text, { start, end, part, marks }) {
  const starts = [start];
  for (let near = start + SHEET; near < end - SHEET; near += SHEET) {
    const ahead = text.slice(near, near + 400);
    const match = /[.!?]\s|。/.exec(ahead) ?? /[^\ud800-\udbff]/.exec(ahead) ?? { index: 0, 0: "" };
    starts.push(near + match.index + match[0].length);
  }
  return starts.map((from, index) => {
    const to = starts[index + 1] ?? end;
    const own = marks.filter(({ position }) => from <= position && position < to);
    return { start: from, end: to, part, marks: own, continued: index > 0 };
  });
}

const classOf = ({ kind, broken, old, selected }) =>
  `mark ${kind} ${broken ? "broken" : "unbroken"} ${old ? "old" : "new"}${selected ? " selected" : ""}`;

/** Two paragraphs with the same key look the same. */
export function keyOf({ start, end, marks }) {
  return `${start}-${end}${marks.map((mark) => mark.position + classOf(mark))}`;
}

/** Every second piece is a wrap. */
const hideWraps = (piece, index) => (index % 2 ? element("span", { length: piece.length }) : piece);

/** The lengths of its nodes add up to the text from `start` to `end`, so positions can be counted. */
export function typeset(text, { start, end, part, marks, continued }) {
  const opens = start === part.start;
  const block = element("p", { className: part.role, start, end });
  if (continued) block.classList.add("continued");
  if (BRACKETS.includes(text[start])) block.classList.add("bracketed");
  if (part.role === "heading") Object.assign(block, { role: "heading", ariaLevel: part.level });
  if (part.role === "item") block.style.setProperty("--level", part.level);
  if (opens && part.lead) block.dataset.lead = part.lead;
  if (opens && part.turn) block.classList.add("turn");
  const keepsLines = ["verse", "verbatim"].includes(part.role);
  const write = (words) => block.append(...(keepsLines ? [words] : words.split(UNSPACED_WRAP).map(hideWraps)));
  let from = start;
  for (const mark of marks) {
    if (from < mark.position) write(text.slice(from, mark.position));
    block.append(element("span", { className: classOf(mark), position: mark.position, ariaHidden: "true" }));
    from = mark.position;
  }
  write(text.slice(from, end));
  return block;
}
