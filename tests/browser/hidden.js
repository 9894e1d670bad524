// Those of a selector's elements that are off the screen, cut short or covered.
(selector) => {
  const isSeen = (part) => {
    const { left, right, top, bottom, width, height } = part.getBoundingClientRect();
    if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) return false;
    const holdsText = part.matches(".button, .prompt");
    const spill = Math.max(part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight);
    if (holdsText && spill > 1) return false;
    part.style.pointerEvents = "auto"; // Or the hit test would pass through it.
    const onTop = [0.25, 0.75].every((share) =>
      part.contains(document.elementFromPoint(left + share * width, top + share * height)),
    );
    part.style.pointerEvents = "";
    return onTop;
  };
  return selector.split(", ").flatMap((each) => {
    const parts = [...document.querySelectorAll(each)].filter((part) => part.checkVisibility());
    if (!parts.length) return [`no ${each}`];
    return parts.filter((part) => !isSeen(part)).map((part) => part.outerHTML.slice(0, 120));
  });
}
