// Ranking five dice. A face is a number, from 0 for the Nine to 5 for the Ace.

// Worst first, by how many dice show each face.
const KINDS = ["11111", "2111", "221", "311", "straight", "32", "41", "5"];

/** A number that is greater for the better hand, kickers included. */
export function strength(dice) {
  const counts = [0, 0, 0, 0, 0, 0];
  for (const face of dice) counts[face] += 1;
  const faces = [...new Set(dice)].sort((a, b) => counts[b] - counts[a] || b - a);
  const straight = faces.length === 5 && faces[0] - faces[4] === 4;
  const kind = straight ? "straight" : faces.map((face) => counts[face]).join("");
  return faces.reduce((sum, face, n) => sum + face * 6 ** (4 - n), KINDS.indexOf(kind) * 6 ** 5);
}
