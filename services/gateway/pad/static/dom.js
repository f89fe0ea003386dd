// Builds the page. Strings only ever become text nodes, so lyrics cannot become markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const hint = (text) => html("p", { class: "hint" }, text);

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function table(header, rows) {
  const head = html("tr", {}, header.map((name) => html("th", { scope: "col" }, name)));
  const body = rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A line that says what is happening. Only the latest work begun may write to it. */
export class Status {
  #latest = 0;

  constructor(id) {
    this.element = $(id);
  }

  say(text, kind = "", ...more) {
    this.element.replaceChildren(text, ...more);
    this.element.dataset.kind = kind;
  }

  /** `work` is given a check that it is still the latest, and may return what to say when it is done. */
  async during(waiting, work) {
    const mine = ++this.#latest;
    const current = () => mine === this.#latest;
    this.say(waiting, "busy");
    try {
      const outcome = await work(current);
      if (current()) this.say(outcome ?? "");
    } catch (error) {
      if (current()) this.say(error.message, "error");
    }
  }
}
