import { once } from "node:events";
import { get as ask } from "node:http";
import { connect } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { serving } from "../support/cli.js";
import { sitemap, temporaryFolder } from "../support/site.js";

describe("a server that gets SIGTERM", () => {
  it("sends a slow client all of its page, takes no new connection, and waits for none that asks nothing", async () => {
    const folder = temporaryFolder({
      // More than the sockets' buffers hold.
      "large.xml": `<p>${"x".repeat(20 << 20)}</p>`,
      "sitemap.xmap": sitemap(`<map:generate src="large.xml"/><map:serialize type="text"/>`),
    });
    const { child, port, get } = await serving(folder);
    const health = "GET /_imago/health HTTP/1.1\r\nHost: a\r\n\r\n";
    const idle = ["", "GET / HT", health, `${health}GET / HT`].map((sent) => {
      const socket = connect(port, "127.0.0.1").resume();
      onTestFinished(() => void socket.destroy());
      socket.write(sent);
      return once(socket, "close");
    });
    const options = { host: "127.0.0.1", port, agent: false, headers: { connection: "keep-alive" } };
    const [unread] = await once(ask(options), "response");

    const exited = once(child, "exit");
    child.kill("SIGTERM");
    await Promise.all(idle);
    await expect(get("/_imago/health")).rejects.toThrow(/ECONNREFUSED|ECONNRESET|hang up/);
    expect(Buffer.concat(await unread.toArray()).length).toBe(20 << 20);
    expect(await exited).toEqual([0, null]);
  });
});
