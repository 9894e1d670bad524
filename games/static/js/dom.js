// Small tools for drawing in place, so that focus and typed text survive every snapshot.

export const byId = (id) => document.getElementById(id);

/** A new element. Children that are strings stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

/** Set the text, and hide the node if there is none. */
export function showText(node, text) {
  setText(node, text ?? "");
  node.hidden = !text;
}

/** Make the parent's children match `items`, keeping the child that each `item.key` already has. */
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

/** Open a dialog. Gives the value of the button that closes it, or "". */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}
