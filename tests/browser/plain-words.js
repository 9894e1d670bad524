// Every text on the page, shown or not, that has a word in plain letters besides the given ones.
(allowed) => {
  const NOT_PROSE = "script, style, code, noscript, textarea, body [lang]";
  const texts = [document.title];
  for (const element of document.body.querySelectorAll("*")) {
    if (element.closest(NOT_PROSE)) continue;
    for (const name of ["aria-label", "alt", "title", "placeholder", "data-label"])
      texts.push(element.getAttribute(name) ?? "");
    for (const node of element.childNodes) if (node instanceof Text) texts.push(node.data);
  }
  const isPlain = (text) => /[a-z]{2}/i.test(text.replace(new RegExp(allowed, "g"), ""));
  return [...new Set(texts.filter(isPlain).map((text) => text.trim()))];
}
