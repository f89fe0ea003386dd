// What this browser keeps. Each thing has a key of its own, so that two tabs do not write over each other's.

const PREFIX = "sixteen:1:";

export const load = (key, otherwise) => JSON.parse(localStorage.getItem(PREFIX + key)) ?? otherwise;

export function save(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    throw new Error("This browser has no room to save it. Download your work, and delete old drafts.");
  }
}

export const remove = (key) => localStorage.removeItem(PREFIX + key);

export const keys = (kind) =>
  Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + kind)).map((key) => key.slice(PREFIX.length));

export const newKey = (kind) => `${kind}${Date.now()}-${Math.random().toString(36).slice(2)}`;

export function whenChangedElsewhere(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}
