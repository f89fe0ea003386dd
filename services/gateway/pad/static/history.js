// Undo and redo. The browser's own would know nothing of lines that Sixteen wrote, or of locks.

const PAUSE = 700; // milliseconds. Typing without one is undone together
const DEPTH = 300;

export class History {
  #past = [];
  #future = [];
  #typedAt = -Infinity;

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Takes the state before a change. */
  record(state, typing) {
    if (!typing || performance.now() - this.#typedAt > PAUSE) this.#past = [...this.#past.slice(-DEPTH), state];
    this.#typedAt = typing ? performance.now() : -Infinity;
    this.#future = [];
  }

  /** The state to go to from `present`, if there is one. */
  step(present, back) {
    const [from, to] = back ? [this.#past, this.#future] : [this.#future, this.#past];
    this.#typedAt = -Infinity;
    if (from.length) to.push(present);
    return from.pop();
  }
}
