// What this browser remembers. Where storage is refused, it remembers until the page closes.

const fallback = new Map();

export function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? fallback.get(key) ?? otherwise;
  } catch {
    return fallback.get(key) ?? otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    fallback.set(key, value);
  }
}
