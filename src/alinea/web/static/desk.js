// One open draft: its state, what the writer can do to it, and drawing it after each change.

import { Choices } from "./choices.js";
import { drawDock } from "./dock.js";
import { byId } from "./dom.js";
import { Manuscript } from "./manuscript.js";
import { tell, warn } from "./notice.js";
import { countBelow } from "./offsets.js";
import { Page } from "./page.js";
import { analyse } from "./server.js";
import { saveAnalysis, saveState, watchState } from "./store.js";
import { drawStrip } from "./strip.js";

const SLIDER = {
  divide: { less: "Shorter", more: "Longer", label: "Paragraph length" },
  review: { less: "Fewer", more: "More", label: "Number of suggestions" },
};

export class Desk {
  manuscript;
  places = [];
  /** How much has suggestions: nothing, the "opening" or "all". */
  scored;
  #selected;
  #progress;
  #reading;

  /** `signal` says when the draft is closed. */
  constructor({ id, file, state }, signal) {
    Object.assign(this, { id, file, signal });
    this.state = { stops: { divide: 0, review: 0 }, ...state, choices: new Choices(state.choices) };
    watchState(id, ({ choices }) => this.#takeChoices(new Choices(choices)), signal);
  }

  get place() {
    return this.places.find((place) => place.selected);
  }

  /** Shows what was kept from an earlier reading. */
  restore({ messages }) {
    messages.forEach((message) => this.#take(message));
    this.#draw();
    this.#returnToLine();
  }

  async read(model) {
    this.#reading?.abort();
    const reading = (this.#reading = new AbortController());
    const messages = [];
    this.#progress = 0;
    try {
      for await (const message of analyse(this.file, model, AbortSignal.any([this.signal, reading.signal]))) {
        if (message.type === "progress") {
          this.#progress = message.share;
          this.#drawDock();
          continue;
        }
        const isFirst = !this.manuscript;
        messages.push(message);
        this.#take(message);
        this.#draw();
        if (isFirst) this.#returnToLine();
      }
      await saveAnalysis(this.id, { model, messages });
    } finally {
      if (reading === this.#reading && !this.signal.aborted) {
        this.#progress = undefined;
        if (this.manuscript) this.#drawDock();
      }
    }
  }

  #take(message) {
    if (message.notice) warn(message.notice);
    if (message.gaps) this.scored = message.type === "opening" ? "opening" : "all";
    if (message.type !== "text") return this.manuscript.take(message);
    if (this.manuscript) return;
    this.manuscript = new Manuscript(message);
    this.page = new Page(this.manuscript);
    this.state.mode ??= this.manuscript.mode;
  }

  #takeChoices(choices) {
    this.state.choices = choices;
    if (this.manuscript) this.#draw();
  }

  #returnToLine() {
    if (this.state.line) this.page.scrollTo(this.state.line, 0);
  }

  #draw() {
    const { manuscript, state } = this;
    const [stop, slider] = [state.stops[state.mode], SLIDER[state.mode]];
    this.places = manuscript.places(state.mode, stop, state.choices.current, this.#selected);
    this.page.draw(manuscript, this.places, this.#selected);
    this.drawStrip();
    this.#drawDock();
    byId("desk").dataset.read = this.scored ?? "none";
    document.querySelector(`#modes [value=${state.mode}]`).checked = true;
    Object.assign(byId("slider"), { min: -manuscript.reach, max: manuscript.reach, value: stop, ariaLabel: slider.label });
    for (const end of ["less", "more"]) byId(end).textContent = slider[end];
  }

  drawStrip() {
    drawStrip(this.manuscript, this.places, this.page.visible());
  }

  #drawDock() {
    const { manuscript, places, place } = this;
    drawDock({ manuscript, places, place, progress: this.#progress, ...this.state });
  }

  save() {
    if (this.manuscript) this.state.line = scrollY && this.page.visible()[0];
    saveState(this.id, this.state);
  }

  #change(selected) {
    this.select(selected);
    this.save();
  }

  select(position) {
    this.#selected = position;
    this.#draw();
    if (position !== undefined) this.page.reveal(position);
  }

  setMode(mode) {
    this.state.mode = mode;
    this.#change(undefined);
  }

  slide(stop) {
    const { reach } = this.manuscript;
    this.state.stops[this.state.mode] = Math.min(Math.max(stop, -reach), reach);
    this.#change(undefined);
  }

  /** The next of some positions after the selection or, if that is out of sight, in the window. */
  #neighbour(positions, direction) {
    if (this.page.isVisible(this.#selected)) {
      return positions[direction > 0 ? countBelow(positions, this.#selected + 1) : countBelow(positions, this.#selected) - 1];
    }
    const [first, last] = this.page.visible();
    return positions[direction > 0 ? countBelow(positions, first) : countBelow(positions, last) - 1];
  }

  get #open() {
    return this.places.filter((place) => place.kind === "suggested").map((place) => place.position);
  }

  toSentence(direction) {
    this.select(this.#neighbour(this.manuscript.gaps, direction) ?? this.#selected);
  }

  toSuggestion(direction) {
    const open = this.#open;
    this.select(this.#neighbour(open, direction) ?? open.at(direction > 0 ? 0 : -1));
  }

  /** Yes or no to a suggestion, which leads on to the next one; elsewhere, to a break. */
  answer(yes) {
    const { place } = this;
    if (place?.kind === "suggested") {
      const next = this.#open.find((position) => position > place.position);
      this.#choose(place, yes !== place.old, next);
    } else if (place && place.broken !== yes) {
      this.toggle();
    }
  }

  toggle() {
    this.#choose(this.place, !this.place.broken, this.#selected);
  }

  #choose({ position }, broken, next) {
    if (!broken && this.manuscript.locked.has(position)) {
      return tell("Joining these here would disturb the file’s formatting. Join them in your editor.");
    }
    this.state.choices.set(position, broken);
    this.#change(next);
  }

  undo() {
    this.#change(this.state.choices.undo() ?? this.#selected);
  }

  redo() {
    this.#change(this.state.choices.redo() ?? this.#selected);
  }
}
