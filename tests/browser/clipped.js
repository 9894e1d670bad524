// The buttons and tabs whose text is cut short, spills out or is off the side of the screen.
() =>
  [...document.querySelectorAll("button, .button, .tool, .tabs a, summary")]
    .filter((button) => {
      if (!button.checkVisibility() || !button.innerText.trim() || button.matches(".skip"))
        return false;
      const { left, right } = button.getBoundingClientRect();
      const across = button.scrollWidth - button.clientWidth;
      const down = button.scrollHeight - button.clientHeight;
      return left < -1 || right > innerWidth + 1 || across > 1 || down > 2;
    })
    .map((button) => button.innerText)
