// The menu of suggested lines, under the line that they are for.

import { $, html } from "./dom.js";

const menu = $("choices");
let back;

export function close() {
  const focused = menu.contains(document.activeElement);
  if (focused) back.focus();
  menu.hidden = true;
}

/** Each choice has a `text` and a `note`. Focus returns to `area`. */
export function offer(choices, row, area, take) {
  const item = ({ text, note }, index) =>
    html("button", { role: "menuitem", tabindex: -1, click: () => (close(), take(text)) }, html("kbd", {}, index + 1), html("span", {}, text), html("small", {}, note));
  back = area;
  menu.replaceChildren(...choices.map(item), html("p", { class: "keys" }, "↑ ↓ and Enter, or a number. Esc closes."));
  menu.style.top = `${row.offsetTop + row.offsetHeight}px`;
  menu.hidden = false;
  menu.firstElementChild.focus();
  menu.scrollIntoView({ block: "nearest" });
}

menu.addEventListener("keydown", (event) => {
  const items = [...menu.querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) items.at((items.indexOf(document.activeElement) + step) % items.length).focus();
  else if (event.key === "Escape") close();
  else if (items[event.key - 1]) items[event.key - 1].click();
  else return;
  event.preventDefault();
});
menu.addEventListener("mousedown", (event) => event.preventDefault()); // Safari gives a clicked button no focus
menu.addEventListener("focusout", ({ relatedTarget }) => menu.contains(relatedTarget) || (menu.hidden = true));
