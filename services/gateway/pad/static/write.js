// Asks Sixteen for words. Whatever comes back late, nothing typed meanwhile is lost.

import { run } from "./api.js";
import * as choices from "./choices.js";
import { $, Status, counted } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Editor, isBlank, textOf } from "./editor.js";
import { Highlights } from "./highlights.js";
import { offerRhymes } from "./rhymes.js";
import * as voices from "./voices.js";

const WHOLE_VERSE = ["first_line", "structure", "lines", "engine"];
const HEADER = /^\s*\[[^\]]*\]\s*$/;
const status = new Status("write-status");
const editor = new Editor($("editor"));
new Highlights(editor);
const drafts = new Drafts(editor, status);
offerRhymes(editor);

/** The controls that are set, as the API's fields. */
function controls(without = []) {
  const asked = { artist: voices.trained() };
  for (const { name, type, value } of $("controls").elements) {
    if (!name || !value.trim() || without.includes(name)) continue;
    if (name === "include") asked.include = value.split(";").filter((phrase) => phrase.trim());
    else asked[name] = type === "number" || (name === "max_copy" && /^\s*\d+\s*$/.test(value)) ? Number(value) : value.trim();
  }
  return asked;
}

function writeVerse() {
  status.during("Writing…", async () => {
    const [{ key }, { revision }] = [drafts, editor];
    const { verses } = await run("v1/verses", controls());
    if (key !== drafts.key) return "You opened another draft meanwhile, so the verse was left out.";
    const header = ({ kind }) => (verses.length > 1 ? [`[${kind[0].toUpperCase()}${kind.slice(1)}]`] : []);
    const added = verses.flatMap((verse) => ["", ...header(verse), ...verse.lines]).map((text) => ({ text }));
    const untouched = revision === editor.revision;
    editor.change((lines) => {
      if (untouched) lines.length = lines.findLastIndex((line) => !isBlank(line)) + 1;
      lines.push(...added.slice(lines.length ? 0 : 1));
      return untouched && added.at(-1);
    });
    if (untouched) added[1].row.scrollIntoView({ block: "nearest" });
    return `Written, with seed ${verses[0].seed}. Lock the lines that you like, and rewrite the rest.`;
  });
}

function suggest(finishing) {
  status.during("Thinking…", async (current) => {
    const [number, { revision }] = [editor.lineAt(), editor];
    const line = editor.lines[number];
    if (finishing && isBlank(line)) throw new Error("Type the first words of a line, and Sixteen will finish it.");
    const inPlace = finishing || isBlank(line);
    const draft = textOf(editor.lines.slice(0, inPlace ? number : number + 1));
    const { suggestions } = await run("v1/lines", { ...controls(WHOLE_VERSE), draft, begin: finishing ? line.text : undefined });
    if (!current() || revision !== editor.revision) return "You kept typing, so those suggestions were dropped.";
    const note = ({ rhymes_with }) => (rhymes_with ? `rhymes with line ${rhymes_with}` : "new rhyme");
    choices.offer(suggestions.map((one) => ({ text: one.lines[0], note: note(one) })), line.row, editor.area, (text) => {
      editor.change((lines) => {
        if (!inPlace) lines.splice(number + 1, 0, {});
        return Object.assign(lines[inPlace ? number : number + 1], { text, marks: [] });
      });
      status.say("Ask again for the line after, or undo.");
    });
    return `${counted(suggestions.length, "suggestion")}, best first.`;
  });
}

function rewrite() {
  status.during("Rewriting…", async () => {
    const verse = editor.verse();
    const [asked, open] = [verse.map(({ text }) => text), verse.filter((line) => !line.locked && !HEADER.test(line.text))];
    if (!open.length) throw new Error(verse.length ? "Every line of this verse is locked." : "There is nothing to rewrite yet.");
    const line = open.map((one) => verse.indexOf(one) + 1);
    const [{ lines }] = (await run("v1/rewrites", { ...controls(WHOLE_VERSE), draft: asked.join("\n"), line })).verses;
    const still = open.filter((one) => editor.lines.includes(one) && !one.locked && one.text === asked[verse.indexOf(one)]);
    if (still.length) editor.change(() => still.forEach((one) => Object.assign(one, { text: lines[verse.indexOf(one)], marks: [] })));
    const spared = open.length - still.length;
    return `Rewrote ${counted(still.length, "line")}${spared ? `, and left ${spared} that you changed meanwhile` : ""}.`;
  });
}

function showHistory() {
  $("undo").ariaDisabled = !editor.history.canUndo;
  $("redo").ariaDisabled = !editor.history.canRedo;
}

$("controls").addEventListener("submit", (event) => (event.preventDefault(), writeVerse()));
$("controls").addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
$("controls").structure.addEventListener("change", ({ target }) => {
  $("ask-verse").textContent = `Write a ${target.value.includes(",") ? "song" : target.value}`;
});
$("controls").addEventListener("reset", () => ($("ask-verse").textContent = "Write a verse"));
$("ask-next").addEventListener("click", () => suggest(false));
$("ask-finish").addEventListener("click", () => suggest(true));
$("ask-rewrite").addEventListener("click", rewrite);
$("lock").addEventListener("click", () => editor.toggleLocks());
$("undo").addEventListener("click", () => editor.step(true));
$("redo").addEventListener("click", () => editor.step(false));
editor.addEventListener("change", () => (choices.close(), showHistory()));
editor.area.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) suggest(event.shiftKey);
  else if (event.code === "KeyL" && event.altKey && !event.ctrlKey) editor.toggleLocks();
  else return;
  event.preventDefault();
});
showHistory();
