import type { AddressInfo } from "node:net";
import { ImagoError, messageOf } from "../errors.js";
import { createServer } from "../http/server.js";
import type { SiteOptions } from "../site/options.js";
import { OpenSite } from "../site/site.js";

export async function serve(options: SiteOptions, host: string, port: number): Promise<void> {
  const site = new OpenSite(options);
  const server = createServer(site);
  try {
    await server.listen({ host, port });
  } catch (error) {
    await site.close();
    throw new ImagoError("IMAGO_CONFIGURATION", `${messageOf(error)}. Choose another --port or --host.`);
  }
  const address = server.server.address() as AddressInfo;
  site.log.info(`listening on http://${host.includes(":") ? `[${host}]` : host}:${address.port}${site.basePath}/`);
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => void server.close().then(() => site.close()));
  }
}
