// What the bar under the felt says: `[headline, detail]`.

import { defined } from "../assert.js";
import { capitalise, chips, displayName, fill, formatList, handWords } from "../words.js";

/** @import { SeatView } from "frames" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {Set<number> | null} picked
 */
export function prompt(view, picked) {
  if (view.table.ending) return ended(view);
  if (view.yourTurn) return yourTurn(view, picked);
  if (!view.seat) return watching(view);
  const own = aboutYou(view, view.seat);
  const [headline, detail] = view.inPlay ? othersTurn(view) : betweenRounds(view);
  return [headline, own ?? detail];
}

/**
 * @param {View} view
 * @param {Set<number> | null} picked
 */
function yourTurn(view, picked) {
  const { options, table } = view;
  const round = defined(view.round);
  const beat = toBeat(view);
  if (options.stake) return [gettext("Your stake"), banker(view)];
  if (options.open) return [gettext("You open"), gettext("Everyone must match your bet.")];
  if (options.call) return [fill(gettext("%(amount)s to call"), options.call), beat];
  if (options.check) return [gettext("Check or bet"), beat];

  const values = { number: round.throw, throws: table.rules.throws };
  let headline =
    values.throws > 1 ? gettext("Your throw, %(number)s of %(throws)s") : gettext("Your throw");
  if (round.rerolls) headline = `${gettext("A tie.")} ${headline}`;
  let advice = "";
  if (picked?.size === 5) advice = gettext("To keep all five, stand.");
  else if (picked && table.rules.kept_dice === "locked")
    advice = gettext("Pick dice to keep. They stay kept.");
  else if (picked) advice = gettext("Pick dice to keep.");
  return [fill(headline, values), `${beat} ${advice}`.trim()];
}

/** @param {View} view */
function othersTurn(view) {
  const { legal } = view;
  const round = defined(view.round);
  const names = round.players.filter((player) => player.seat in legal).map((player) => player.name);
  const who =
    names.length > 2
      ? fill(gettext("%(count)s players"), { count: names.length })
      : formatList(names);
  let headline =
    round.phase === "stakes" ? gettext("Waiting for %(who)s to stake") : gettext("%(who)s to move");
  if (round.rerolls) headline = `${gettext("A tie.")} ${headline}`;
  return [fill(headline, { who }), round.phase === "stakes" ? banker(view) : toBeat(view)];
}

/** @param {View} view */
function banker({ round, you }) {
  const { name } = defined(round).players[defined(round?.banker)];
  return name === you
    ? gettext("You hold the bank.")
    : fill(gettext("%(name)s holds the bank."), { name });
}

/** @param {View} view */
function toBeat({ round, you, yourTurn }) {
  if (!round?.to_beat) return "";
  const rival = round.players[round.to_beat.player];
  const values = {
    hand: handWords(defined(rival.hand)),
    who: rival.name === you ? gettext("yours") : rival.name,
  };
  let text = gettext("%(hand)s to beat (%(who)s).");
  if (round.to_beat.tied) text = gettext("Level with %(hand)s (%(who)s).");
  if (round.to_beat.beaten) {
    text = yourTurn
      ? gettext("You are ahead of %(hand)s (%(who)s).")
      : gettext("Ahead of %(hand)s (%(who)s).");
  }
  return capitalise(fill(text, values));
}

/**
 * @param {View} view
 * @param {SeatView} seat
 */
function aboutYou({ removed, player, matchBegun, inPlay, table }, seat) {
  if (removed) return gettext("The host has removed you. You leave when this round ends.");
  if (seat.leaving) return gettext("You leave when this round ends.");
  if (seat.sitting_out && player && !seat.absent)
    return gettext("You sit out from the next round.");
  if (seat.sitting_out && matchBegun)
    return gettext("You are sitting out, so the table moves for you.");
  if (seat.sitting_out)
    return gettext("You are sitting out. After ten minutes you lose your seat.");
  if (!player && !seat.stack) return gettext("You are out of chips.");
  if (inPlay && !player) return gettext("You will be dealt into the next round.");
  if (inPlay && table.last_round) return gettext("The host has made this the last round.");
  if (inPlay && table.pause) return gettext("The game pauses after this round.");
}

/** @param {View} view */
function betweenRounds({ table, seats, hosting, round }) {
  if (table.status === "playing") {
    if (table.pause) return [gettext("The host has paused the game"), gettext("Play goes on in")];
    const text = table.rounds
      ? gettext("Round %(number)s of %(rounds)s is over")
      : gettext("Round %(number)s is over");
    return [
      fill(text, { number: round?.number, rounds: table.rounds }),
      gettext("The next begins in"),
    ];
  }
  if (table.started || seats.length < 2) {
    const advice = hosting
      ? gettext("Invite a friend, or add a bot.")
      : gettext("Invite a friend.");
    return [gettext("Waiting for players"), advice];
  }
  if (hosting) return [gettext("Start when you are ready"), gettext("You are the host.")];
  const text = table.private
    ? gettext("Waiting for %(host)s to start")
    : gettext("Waiting for a full table");
  return [fill(text, table), gettext("Invite a friend.")];
}

/** @param {View} view */
function watching(view) {
  const { table, canSit, inPlay } = view;
  const notes = [];
  if (table.rules_changed && canSit)
    notes.push(gettext("The house rules have changed since the last match."));
  if (inPlay) notes.push(`${othersTurn(view)[0]}.`, toBeat(view));
  else if (canSit) notes.push(fill(gettext("The buy-in is %(buy_in)s chips."), table));
  if (table.hints && canSit) notes.push(gettext("Live hints are on."));
  return [canSit ? gettext("There is a seat for you") : whyNoSeat(view), notes.join(" ")];
}

/** @param {View} view */
function whyNoSeat({ removed, matchBegun }) {
  if (removed) return gettext("The host has removed you from this table");
  return matchBegun ? gettext("You are watching a match") : gettext("This table is full");
}

/** @param {View} view */
function ended({ table, standings, you, matchBegun }) {
  if (table.ending === "admin")
    return [gettext("An admin closed this table"), gettext("Every chip has gone home.")];
  if (table.ending === "idle")
    return [gettext("This table stood idle, and closed"), gettext("Every chip has gone home.")];
  const yours = standings.find((row) => row.name === you);
  const paid = yours
    ? fill(gettext("%(chips)s chips went back to your wallet."), { chips: chips(yours.chips) })
    : gettext("Everyone has been paid out.");
  const detail = table.rematch ? `${paid} ${gettext("A rematch is on.")}` : paid;
  if (!matchBegun) return [gettext("The host ended the game"), detail];
  const first = standings.filter((row) => row.place === 1);
  const text =
    first.length > 1 ? gettext("%(who)s shared the match") : gettext("%(who)s won the match");
  return [fill(text, { who: formatList(first.map((row) => displayName(row.name, you))) }), detail];
}
