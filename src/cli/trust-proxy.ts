import { isIP } from "node:net";
import { InvalidArgumentError, Option } from "commander";

/** The ranges that Fastify knows by name. */
const NAMED_RANGES = ["loopback", "linklocal", "uniquelocal"];

/** Alone, the flag trusts only this machine: to trust every peer would let any client choose its own address. */
export function trustProxyOption(): Option {
  return new Option("--trust-proxy [addresses]", "believe the X-Forwarded headers of these proxies, such as 10.0.0.0/8")
    .preset("loopback")
    .argParser(withProxies);
}

function withProxies(text: string, earlier: string | undefined): string {
  const wrong = text.split(",").find((each) => !isRange(each.trim()));
  if (wrong === undefined) return earlier ? `${earlier},${text}` : text;
  throw new InvalidArgumentError(
    `"${wrong.trim()}" is no IP address, no range such as 10.0.0.0/8 (/0 would trust everyone), and none of ` +
      `${NAMED_RANGES.join(", ")}. Part several with commas, and name the site's folder before this flag.`,
  );
}

function isRange(text: string): boolean {
  const [, address = "", bits = "1"] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const family = isIP(address);
  return NAMED_RANGES.includes(text) || (family > 0 && Number(bits) >= 1 && Number(bits) <= (family === 4 ? 32 : 128));
}
