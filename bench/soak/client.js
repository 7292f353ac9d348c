import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, gunzipSync } from "node:zlib";

const ANSWER_LIMIT_MS = 120_000;
const DECODERS = { br: brotliDecompressSync, gzip: gunzipSync };

export function open(server, path, options) {
  return request(server.url(path), { signal: AbortSignal.timeout(ANSWER_LIMIT_MS), ...options });
}

/** Gives the whole response, decompressed. It rejects if the status is none of `statuses`, or the body is cut short. */
export async function ask(server, path, { body, statuses = [200], ...options } = {}) {
  try {
    const [response] = await once(open(server, path, options).end(body), "response");
    const { statusCode: status, headers } = response;
    const bytes = await buffer(response);
    if (!statuses.includes(status)) {
      const code = /IMAGO_\w+/.exec(bytes.toString())?.[0] ?? "no code";
      throw new Error(`the status is ${status} (${code}), not ${statuses.join(" or ")}`);
    }
    return { status, headers, body: DECODERS[headers["content-encoding"]]?.(bytes) ?? bytes };
  } catch (error) {
    throw new Error(`/${path}: ${error.message}`, { cause: error });
  }
}
