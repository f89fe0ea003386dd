// Named drafts, saved in this browser at every change.

import { $, download, html } from "./dom.js";
import * as saved from "./saved.js";

const KIND = "draft:";
const BLANK = { name: "", text: "", locks: [] };

const title = ({ name, text }) => name.trim() || text.match(/^[^[\n]*\w.*/m)?.[0].slice(0, 32).trim() || "Untitled";

export class Drafts {
  key;

  constructor(editor, status) {
    Object.assign(this, { editor, status });
    this.#open(saved.load("open") ?? this.#latest());
    editor.addEventListener("change", () => this.#save());
    $("draft-name").addEventListener("input", () => this.#save());
    $("drafts").addEventListener("change", () => this.#open($("drafts").value));
    $("new-draft").addEventListener("click", () => {
      this.#open();
      editor.area.focus();
    });
    $("delete-draft").addEventListener("click", () => {
      if (editor.text.trim() && !confirm(`Delete “${title(this.#present())}” for good?`)) return;
      saved.remove(this.key);
      this.#open(this.#latest());
    });
    $("download").addEventListener("click", () => download(`${title(this.#present())}.txt`, "text/plain", `${editor.text}\n`));
    $("copy").addEventListener("click", () =>
      status.during("Copying…", async () => {
        if (!navigator.clipboard) throw new Error("This browser copies only on a secure address. Select the text and press Ctrl+C.");
        await navigator.clipboard.writeText(editor.text);
        return "Copied.";
      }),
    );
    saved.whenChangedElsewhere((key) => (key === this.key && saved.load(key) ? this.#open(key) : this.#list()));
  }

  #present() {
    const { text, locks } = this.editor.state;
    return { name: $("draft-name").value, text, locks };
  }

  #all() {
    return saved.keys(KIND).map((key) => ({ key, ...saved.load(key) })).sort((a, b) => b.changed - a.changed);
  }

  #latest() {
    return this.#all()[0]?.key;
  }

  #open(key = saved.newKey(KIND)) {
    const draft = saved.load((this.key = key), BLANK);
    $("draft-name").value = draft.name;
    this.editor.open(draft);
    this.#list();
  }

  #save() {
    const [{ changed, ...before }, draft] = [saved.load(this.key, BLANK), this.#present()];
    try {
      saved.save("open", this.key);
      if (JSON.stringify(before) !== JSON.stringify(draft)) saved.save(this.key, { ...draft, changed: Date.now() });
    } catch (error) {
      this.status.say(error.message, "error");
    }
    if ($("drafts").value === this.key) $("drafts").selectedOptions[0].textContent = title(draft);
  }

  #list() {
    const drafts = this.#all();
    if (!drafts.some(({ key }) => key === this.key)) drafts.unshift({ key: this.key, ...this.#present() });
    $("drafts").replaceChildren(...drafts.map((draft) => html("option", { value: draft.key, selected: draft.key === this.key }, title(draft))));
  }
}
