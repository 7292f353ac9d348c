// The yardstick: what node:http can do on this machine when a page costs nothing to make.
import { createServer } from "node:http";

const page = Buffer.alloc(21_000, "a");
const server = createServer((_request, response) => response.end(page));
server.listen(0, "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${server.address().port}/`));
