// A plain text area over a mirror of its lines, which holds the highlights and the margins.

import { html } from "./dom.js";
import { History } from "./history.js";
import { marked } from "./marks.js";

const OTHER_BREAKS = /[\v\f\x1c-\x1e\x85\u2028\u2029]/g; // the API takes these for line breaks too

export const isBlank = (line) => !line.text.replaceAll("\u200b", "").trim();

export const textOf = (lines) => lines.map((line) => line.text).join("\n");

/** Fires `change` when the text or a lock does, and `move` when the caret may have. */
export class Editor extends EventTarget {
  /** Each is {text, locked, marks, letter, syllables}, and stays the same object while other lines change. */
  lines = [];
  revision = 0;
  history = new History();
  #caret = 0;

  constructor(root) {
    super();
    this.area = root.querySelector("textarea");
    this.mirror = root.querySelector(".mirror");
    this.area.addEventListener("input", ({ inputType = "", data }) => {
      const clean = this.area.value.replace(OTHER_BREAKS, "\n").replaceAll("\ufeff", "\u200b");
      if (clean !== this.area.value) this.#rewrite(clean);
      const typing = inputType.startsWith("deleteContent") || (/^insert(Text|Composition)/.test(inputType) && data?.length < 20);
      this.history.record(this.state, typing);
      this.#follow();
    });
    this.area.addEventListener("beforeinput", (event) => {
      this.#caret = this.area.selectionStart;
      if (event.inputType.startsWith("history")) this.#take(event, event.inputType === "historyUndo");
    });
    root.closest("section").addEventListener("keydown", (event) => {
      const key = (event.ctrlKey || event.metaKey) && !event.target.matches("input") && event.key.toLowerCase();
      if (key === "z" || key === "y") this.#take(event, key === "z" && !event.shiftKey);
    });
    document.addEventListener("selectionchange", () => this.dispatchEvent(new Event("move")));
  }

  get text() {
    return textOf(this.lines);
  }

  get state() {
    return { text: this.text, locks: this.lines.flatMap((line, number) => (line.locked ? [number] : [])), caret: this.#caret };
  }

  lineAt(offset = this.area.selectionStart) {
    return this.area.value.slice(0, offset).split("\n").length - 1;
  }

  /** The runs of lines between blank ones. */
  verses() {
    const verses = [[]];
    for (const line of this.lines) isBlank(line) ? verses.push([]) : verses.at(-1).push(line);
    return verses.filter((verse) => verse.length);
  }

  /** The verse that the caret is in, or has just left. */
  verse() {
    const line = this.lines.slice(0, this.lineAt() + 1).findLast((line) => !isBlank(line));
    return this.verses().find((verse) => !line || verse.includes(line)) ?? [];
  }

  open(state) {
    this.history = new History();
    this.lines = [];
    this.#restore(state);
  }

  step(back) {
    const state = this.history.step(this.state, back);
    if (state) this.#restore(state);
  }

  /** One undoable change: `edit` alters `lines`. The caret goes to the end of the line that it returns, or stays in its own. */
  change(edit) {
    const [own, { selectionStart }] = [this.lines[this.lineAt()], this.area];
    const column = selectionStart - this.#start(own);
    this.#caret = selectionStart;
    this.history.record(this.state, false);
    const target = edit(this.lines);
    if (this.area.value !== this.text) {
      this.area.value = this.text;
      const caret = target ? this.#start(target) + target.text.length : this.#start(own) + Math.min(column, own.text.length);
      this.area.setSelectionRange(caret, caret);
    }
    this.#changed();
  }

  toggleLocks(lines = this.lines.slice(this.lineAt(), this.lineAt(this.area.selectionEnd) + 1)) {
    const locked = !lines.every((line) => line.locked);
    this.change(() => lines.forEach((line) => (line.locked = locked)));
  }

  draw() {
    const rows = this.lines.map((line) => this.#row(line));
    for (const row of new Set(this.mirror.children).difference(new Set(rows))) row.remove();
    rows.forEach((row, number) => this.mirror.children[number] === row || this.mirror.insertBefore(row, this.mirror.children[number]));
  }

  #row(line) {
    const look = JSON.stringify([line.text, line.locked, line.marks, line.letter, line.syllables]);
    if (line.look === look) return line.row;
    const source = line.marks?.find((mark) => "song" in mark);
    const lock = { class: "lock", title: line.locked ? "Unlock" : "Lock", click: () => this.toggleLocks([line]) };
    line.look = look;
    line.row = html(
      "div",
      { class: line.locked ? "line locked" : "line", "data-source": source && `copies “${source.song}”` },
      !isBlank(line) && html("span", lock),
      html("span", { class: "words" }, marked(line.text, line.marks ?? [])),
      line.syllables > 0 && html("span", { class: "margin" }, html("b", {}, line.letter), html("i", {}, line.syllables)),
    );
    return line.row;
  }

  #rewrite(text) {
    const caret = this.area.selectionStart;
    this.area.value = text;
    this.area.setSelectionRange(caret, caret);
  }

  #start(line) {
    return this.lines.slice(0, Math.max(0, this.lines.indexOf(line))).reduce((sum, { text }) => sum + text.length + 1, 0);
  }

  #take(event, back) {
    event.preventDefault();
    this.step(back);
  }

  #restore({ text, locks, caret = text.length }) {
    this.area.value = text;
    this.area.setSelectionRange(caret, caret);
    this.#caret = caret;
    this.#follow(locks);
  }

  /** Brings `lines` in step with the text area. A line that is being typed in keeps its lock and its earlier marks. */
  #follow(locks) {
    const [old, texts] = [this.lines, this.area.value.split("\n")];
    let [head, tail] = [0, 0];
    const most = Math.min(old.length, texts.length);
    while (head < most && old[head].text === texts[head]) head++;
    while (head + tail < most && old.at(-1 - tail).text === texts.at(-1 - tail)) tail++;
    const middle = texts.slice(head, texts.length - tail).map((text, index) => {
      const line = index === 0 && head + tail < old.length ? old[head] : {};
      const marks = line.marks?.filter(({ end }) => [...text].slice(0, end).join("") === [...line.text].slice(0, end).join(""));
      return Object.assign(line, { text, marks });
    });
    this.lines = [...old.slice(0, head), ...middle, ...old.slice(old.length - tail)];
    if (locks) this.lines.forEach((line, number) => (line.locked = locks.includes(number)));
    this.#changed();
  }

  #changed() {
    this.revision++;
    for (const line of this.lines.filter(isBlank)) Object.assign(line, { locked: false, marks: [], syllables: 0 });
    this.draw();
    this.dispatchEvent(new Event("change"));
  }
}
