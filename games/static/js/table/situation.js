// Where the viewer stands in a snapshot.

export function situation(state, you) {
  const { table, round } = state;
  const seat = state.seats.find((each) => each.name === you);
  const options = (seat && state.legal[seat.seat]) ?? {};
  const inPlay = !!round && !round.finished;
  const removed = table.removed.includes(you);
  const hasRoom = table.open_seats.length > 0 || (table.host === you && table.host_can_sit);
  return {
    ...state,
    you,
    seat,
    options,
    inPlay,
    removed,
    player: inPlay ? round.players.find((each) => each.name === you) : undefined,
    yourTurn: inPlay && Object.keys(options).length > 0,
    hosting: !!you && table.host === you && !table.ending,
    matchBegun: table.rounds > 0 && table.started,
    canSit: !seat && !removed && hasRoom,
  };
}
