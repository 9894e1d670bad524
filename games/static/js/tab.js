// The tab's title and icon, which tell a player who is looking elsewhere that it is their turn.

const icon = document.querySelector("link[rel=icon]");
const usualIcon = icon.href;
const { turnIcon, turnTitle } = icon.dataset;

export const usualTitle = document.title.replace(turnTitle, "");

export function markTab(yourTurn) {
  document.title = yourTurn ? turnTitle + usualTitle : usualTitle;
  icon.href = yourTurn ? turnIcon : usualIcon;
}
