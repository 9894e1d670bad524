// node server.js PORT [FOLDER OF POSTGRES'S SOCKET]. Without the folder, it plays in memory.

import { PostgresStore } from "bgio-postgres";
import { Server, SocketIO } from "boardgame.io/dist/cjs/server.js";
import { pokerDice } from "./game.js";

const [port, host] = process.argv.slice(2);

const db =
  host &&
  new PostgresStore({
    host,
    database: "fiveaces",
    username: "fiveaces",
    logging: false, // Sequelize would print every statement.
    pool: { max: 16 }, // As many connections as Five Aces may have.
  });
await db?.sequelize.drop();

const transport = new SocketIO({ socketOpts: { transports: ["websocket"] } });
const server = Server({ games: [pokerDice], db, transport, origins: [] });
await server.run({ port: { host: "127.0.0.1", port: Number(port) } });
console.log(`The peer is at http://127.0.0.1:${port}/`);
