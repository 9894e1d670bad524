// Sets all text in one wide font, so that a layout measures the same on every machine.
// A constructed style sheet, because the site's Content Security Policy forbids inline styles.
const sheet = new CSSStyleSheet();
sheet.replaceSync(`
  :root { --sans: "DejaVu Sans" }
  *, ::before, ::after { font-family: var(--sans) !important }
`);
document.adoptedStyleSheets.push(sheet);
