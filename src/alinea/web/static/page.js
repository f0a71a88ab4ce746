// The text on the screen: draws it, and goes between positions in it and points in the window.

import { byId, element } from "./dom.js";
import { countBelow } from "./offsets.js";
import { SHEET, keyOf, paragraphsOf, typeset } from "./typeset.js";

const UNITS_A_LINE = { ja: 32, zh: 32 };
const article = byId("text");

/** The part of the window that the bar and the dock leave to the text. */
const view = () => ({
  top: document.querySelector("#desk header").getBoundingClientRect().bottom,
  bottom: byId("dock").getBoundingClientRect().top,
});

export class Page {
  #text;
  #blocks = new Map();
  #ordered = [];

  constructor({ text, language }) {
    this.#text = text;
    this.unitsALine = UNITS_A_LINE[language] ?? 62;
    article.lang = language ?? "";
    article.replaceChildren(...Array.from({ length: Math.ceil(text.length / SHEET) }, () => element("div", { className: "sheet" })));
  }

  /** Rebuilds only what changed, and keeps the words at `anchor`, or at the top, where they are. */
  draw(manuscript, places, anchor) {
    anchor = this.isVisible(anchor) ? anchor : this.#ordered.length && scrollY ? this.visible()[0] : undefined;
    const before = anchor && this.rectangle(anchor).top;
    const [blocks, sheets] = [new Map(), Array.from(article.children, () => [])];
    for (const paragraph of paragraphsOf(manuscript, places)) {
      const key = keyOf(paragraph);
      blocks.set(key, this.#blocks.get(key) ?? typeset(this.#text, paragraph));
      sheets[Math.floor(paragraph.start / SHEET)].push(blocks.get(key));
    }
    sheets.forEach((wanted, index) => this.#fill(article.children[index], wanted));
    [this.#blocks, this.#ordered] = [blocks, [...blocks.values()]];
    if (anchor) scrollBy(0, this.rectangle(anchor).top - before);
  }

  #fill(sheet, wanted) {
    const kept = new Set(wanted);
    for (const block of [...sheet.children]) if (!kept.has(block)) block.remove();
    let following = null;
    for (const block of wanted.toReversed()) {
      if (!block.isConnected) sheet.insertBefore(block, following);
      following = block;
    }
    const lines = wanted.reduce((sum, { start, end }) => sum + Math.ceil((end - start) / this.unitsALine), 0);
    sheet.style.containIntrinsicHeight = `auto ${lines}lh`;
  }

  /** Of the character at a position. */
  rectangle(position) {
    const block = this.#ordered[countBelow(this.#ordered, position + 1, (each) => each.start) - 1];
    let offset = position - block.start;
    for (const node of block.childNodes) {
      if (node instanceof Text && offset < node.length) {
        const range = new Range();
        range.setStart(node, Math.max(offset, 0));
        range.setEnd(node, range.startOffset + 1);
        // White space that the browser collapsed has no box of its own.
        return [...range.getClientRects()].at(-1) ?? block.getBoundingClientRect();
      }
      offset -= node.length ?? 0;
    }
    return block.getBoundingClientRect();
  }

  isVisible(position) {
    if (position === undefined || !this.#ordered.length) return false;
    const [{ top, bottom }, found] = [view(), this.rectangle(position)];
    return top <= found.top && found.bottom <= bottom;
  }

  /** The position under the pointer, if that is over the text. */
  positionAt({ clientX: x, clientY: y }) {
    const caret = document.caretPositionFromPoint?.(x, y) ?? document.caretRangeFromPoint?.(x, y);
    let node = caret?.offsetNode ?? caret?.startContainer;
    if (!(node instanceof Text && article.contains(node))) return undefined;
    let position = node.parentNode.start + (caret.offset ?? caret.startOffset);
    while ((node = node.previousSibling)) position += node.length ?? 0;
    return position;
  }

  /** Roughly, the first and last positions in the window. */
  visible() {
    const { top, bottom } = view();
    return [this.#positionAtHeight(top), this.#positionAtHeight(bottom)];
  }

  #positionAtHeight(y) {
    const reaching = (nodes) => nodes[countBelow(nodes, y, (node) => node.getBoundingClientRect().bottom)] ?? nodes.at(-1);
    const block = reaching([...reaching([...article.children].filter((sheet) => sheet.firstChild)).children]);
    const { top, height } = block.getBoundingClientRect();
    const share = Math.min(Math.max((y - top) / (height || 1), 0), 1);
    return Math.min(Math.round(block.start + share * (block.end - block.start)), block.end - 1);
  }

  /** Puts a position so far down the window, from 0 to 1. */
  async scrollTo(position, share) {
    const turn = (this.turn = Symbol());
    // Sheets that come into view trade their estimated height for the real one.
    for (let pass = 0; pass < 3 && turn === this.turn; pass++) {
      const { top, bottom } = view();
      scrollBy(0, this.rectangle(position).top - top - share * (bottom - top));
      await new Promise(requestAnimationFrame);
    }
  }

  /** Scrolls only if the position, or the lines around it, are out of sight. */
  reveal(position) {
    const [{ top, bottom }, found] = [view(), this.rectangle(position)];
    const room = 2 * found.height;
    if (found.top < top + room || found.bottom > bottom - room) this.scrollTo(position, 0.35);
  }
}
