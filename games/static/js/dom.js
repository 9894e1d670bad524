// DOM lookups and in-place updates, so that focus and typed text survive every snapshot.

export const byId = (id) => document.getElementById(id);

/** A new element. Children that are strings stay text. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

/** Set the text, and hide the node if there is none. */
export function showText(node, text) {
  setText(node, text ?? "");
  node.hidden = !text;
}

/** Keyed reconciliation: match the children to `items`, reusing the child of each `key`. */
export function drawList(parent, items, make, draw) {
  const keys = items.map((item) => String(item.key));
  for (const child of [...parent.children]) {
    if (!keys.includes(child.dataset.key)) child.remove();
  }
  items.forEach((item, index) => {
    const child = [...parent.children].find((old) => old.dataset.key === keys[index]) ?? make(item);
    child.dataset.key = keys[index];
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index]);
    draw(child, item);
  });
}

/** Open a modal dialog. Resolves to the value of the button that closes it, or "". */
export function showDialog(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}
