// The writer's own decisions. They are kept as a list of steps, which is also the way back.

export class Choices {
  /** Each step is [position, whether there is a break]. */
  constructor({ steps = [], undone = [] } = {}) {
    Object.assign(this, { steps, undone });
  }

  /** The last decision at each position. */
  get current() {
    return new Map(this.steps);
  }

  set(position, broken) {
    this.steps.push([position, broken]);
    this.undone = [];
  }

  /** These two return the position that changed, if any did. */
  undo() {
    return move(this.steps, this.undone);
  }

  redo() {
    return move(this.undone, this.steps);
  }
}

function move(from, to) {
  const step = from.pop();
  if (step) to.push(step);
  return step?.[0];
}
