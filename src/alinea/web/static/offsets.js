// Positions in a text. The server counts code points, and JavaScript counts UTF-16 units.

/** How many items of a sorted list are less than `value`. */
export function countBelow(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function converters(text) {
  const units = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
  const points = units.map((unit, earlier) => unit - earlier);
  return {
    toUnits: (point) => point + countBelow(points, point),
    toPoints: (unit) => unit - countBelow(units, unit),
  };
}
