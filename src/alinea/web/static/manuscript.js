// A text and what the model makes of it. From here on, positions count UTF-16 units.

import { converters, countBelow } from "./offsets.js";

export class Manuscript {
  /** Where a break can be added or removed, in order, and the probability of one at each. */
  gaps = [];
  chances = [];
  /** The old breaks that this file cannot do without. */
  locked = new Set();
  #stops = {};

  constructor({ text, parts, language, mode, reach }) {
    Object.assign(this, { text, language, mode, reach }, converters(text));
    this.parts = parts.map((part) => ({ ...part, start: this.toUnits(part.start) }));
    this.oldBreaks = new Set(this.parts.map((part) => part.start));
  }

  take({ gaps, chances, stops, locked }) {
    if (gaps) [this.gaps, this.chances, this.#stops] = [gaps.map(this.toUnits), chances, {}];
    if (locked) this.locked = new Set(locked.map(this.toUnits));
    Object.assign(this.#stops, stops);
  }

  /** The confidence of each suggestion, by position. Stops arrive from the middle outwards. */
  suggestions(mode, stop) {
    while (stop && !this.#stops[stop]) stop -= Math.sign(stop);
    const pairs = this.#stops[stop]?.[mode] ?? [];
    return new Map(pairs.map(([position, confidence]) => [this.toUnits(position), confidence]));
  }

  chanceAt(position) {
    return this.chances[countBelow(this.gaps, position)];
  }

  nearestGap(position) {
    const index = countBelow(this.gaps, position);
    const [before = -Infinity, after = Infinity] = [this.gaps[index - 1], this.gaps[index]];
    return position - before < after - position ? this.gaps[index - 1] : this.gaps[index];
  }

  /**
   * Lays the writer's choices over the model's suggestions: every place that has a break or a mark.
   * A suggested break is made at once when dividing, and in review only once it is accepted.
   */
  places(mode, stop, choices, selected) {
    const suggestions = this.suggestions(mode, stop);
    const positions = new Set([...this.oldBreaks, ...suggestions.keys(), ...choices.keys()]);
    if (selected !== undefined) positions.add(selected);
    return Array.from(Uint32Array.from(positions).sort(), (position) => {
      const [old, confidence] = [this.oldBreaks.has(position), suggestions.get(position)];
      const kind = choices.has(position) ? "chosen" : confidence === undefined ? "plain" : "suggested";
      const broken = choices.get(position) ?? (old || (mode === "divide" && kind === "suggested"));
      return { position, old, kind, broken, confidence, selected: position === selected };
    });
  }

  /** What the server must do to the file, in its own offsets. */
  changes(places) {
    const where = (test) => places.filter(test).map((place) => this.toPoints(place.position));
    return {
      splits: where((place) => place.broken && !place.old),
      joins: where((place) => place.old && !place.broken),
    };
  }
}
