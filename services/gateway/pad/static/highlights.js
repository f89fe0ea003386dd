// Keeps an editor's rhymes, margins and scores in step with its text.

import { glance } from "./api.js";
import { $, counted, hint, html } from "./dom.js";
import { textOf } from "./editor.js";
import * as voices from "./voices.js";

const RETRY = 3000; // milliseconds

function gauge(name, value, theirs, artist) {
  const bar = html("div", { class: "gauge" }, html("span"), theirs != null && html("b"));
  const scale = name === "Novelty" ? 1 : 0.6;
  bar.style.setProperty("--value", Math.min(1, value / scale));
  bar.style.setProperty("--theirs", Math.min(1, theirs / scale));
  const beside = theirs != null && html("small", {}, `${artist}: ${theirs.toFixed(2)}`);
  return html("div", { class: "score" }, html("span", {}, name), html("strong", {}, value.toFixed(2)), bar, beside);
}

export class Highlights {
  #analyses = new Map(); // by the text of a verse. Only verses that changed are sent
  #profile = null;
  #problem = "";
  #busy = false;

  constructor(editor) {
    this.editor = editor;
    editor.addEventListener("change", () => this.#update());
    editor.addEventListener("move", () => this.#describe());
    voices.whenChosen(() => {
      [this.#analyses, this.#profile] = [new Map(), null];
      this.#update();
    });
  }

  /** One request at a time, and the next as soon as it is back: no delay, and no queue. */
  async #update() {
    this.#apply();
    const missing = [...new Set(this.editor.verses().map(textOf))].filter((text) => !this.#analyses.has(text));
    if (this.#busy || !missing.length) return;
    const [analyses, { revision }] = [this.#analyses, this.editor];
    this.#busy = true;
    try {
      const { verses, profile } = await glance("v1/analyses", { text: missing.join("\n\n"), artist: voices.chosen()?.artist });
      missing.forEach((text, index) => analyses.set(text, verses[index]));
      if (analyses === this.#analyses) this.#profile = profile;
      this.#problem = "";
    } catch (error) {
      this.#problem = error.message;
      if (error.code === "unavailable") setTimeout(() => this.#update(), RETRY);
    }
    this.#busy = false;
    if (this.#problem && revision === this.editor.revision) this.#describe();
    else this.#update();
  }

  #apply() {
    const verses = this.editor.verses();
    for (const verse of verses) {
      const analysis = this.#analyses.get(textOf(verse));
      if (!analysis) continue;
      verse.forEach((line, at) => Object.assign(line, { marks: [], letter: analysis.scheme[at], syllables: analysis.syllables[at] }));
      analysis.families.forEach((spans, family) => spans.forEach(({ line, start, end }) => verse[line].marks.push({ start, end, family })));
      for (const { song, spans } of analysis.copies ?? []) spans.forEach(({ line, start, end }) => verse[line].marks.push({ start, end, song }));
    }
    for (const text of new Set(this.#analyses.keys()).difference(new Set(verses.map(textOf)))) this.#analyses.delete(text);
    this.editor.area.ariaBusy = verses.some((verse) => !this.#analyses.has(textOf(verse)));
    this.editor.draw();
    this.#describe();
  }

  #describe() {
    const [verse, number] = [this.editor.verse(), this.editor.lineAt()];
    const { syllables, letter, locked } = this.editor.lines[number] ?? {};
    const facts = [`Line ${number + 1}`, syllables && counted(syllables, "syllable"), syllables && `rhyme ${letter}`, locked && "locked"];
    $("line-summary").textContent = facts.filter(Boolean).join(" · ");
    $("lock").textContent = locked ? "Unlock line" : "Lock line";

    const analysis = this.#analyses.get(textOf(verse));
    if (analysis) $("scores").replaceChildren(...this.#scores(analysis));
    else if (!verse.length) $("scores").replaceChildren(hint("Rhyme density and novelty appear here as you write."));
    else if (this.#problem) $("scores").replaceChildren(html("p", { class: "status", "data-kind": "error" }, this.#problem));
    else if (!$("scores").querySelector(".score")) $("scores").replaceChildren(hint("Listening…"));
  }

  #scores({ scores, copies }) {
    const { artist, features, novelty } = this.#profile ?? {};
    const density = gauge("Rhyme density", scores.rhyme_density, features?.rhyme_density.mean, artist);
    if (!copies) return [density];
    const sources = copies.map(({ text, song }) => html("li", {}, html("u", {}, text), ` is from “${song}”`));
    const copied = sources.length ? html("ul", { class: "copies" }, sources) : hint("No run of five words is copied.");
    return [density, gauge("Novelty", scores.novelty, novelty, artist), copied];
  }
}
