// JSON in localStorage, with an in-memory fallback where storage is blocked.

const fallback = new Map();

export function readStored(key, initial) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? fallback.get(key) ?? initial;
  } catch {
    return fallback.get(key) ?? initial;
  }
}

export function writeStored(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    fallback.set(key, value);
  }
}
