import { createHash } from "node:crypto";
import { z } from "zod";

// A value is a checksum, the length of its head, the head as JSON, and any body.

/** It is part of each name, so servers with different formats never meet each other's values. */
export const FORMAT = 1;
const CHECKSUM_BYTES = 32;
const HEAD_START = CHECKSUM_BYTES + 4;

const file = z.object({
  from: z.enum(["site", "stock"]),
  path: z.string(),
  absolute: z.string().optional(),
  content: z.string(),
  refused: z.boolean(),
  /** Only for a page that shows file times. */
  facts: z.string().optional(),
});

const validators = z.object({ address: z.string(), etag: z.string().nullable(), lastModified: z.string().nullable() });

/** Its file is named from the site's folder. */
const mistake = z.object({
  code: z.string(),
  message: z.string(),
  location: z.object({ uri: z.string(), line: z.number().optional(), column: z.number().optional() }),
  isRunThrough: z.boolean(),
});

const page = z.object({
  contentType: z.string(),
  digest: z.string(),
  headers: z.record(z.string(), z.string()),
  /** Only for a page that spells out a folder of the server that made it. */
  root: z.string().optional(),
  files: z.array(file),
  urls: z.array(z.tuple([z.string(), validators])),
  /** The versions that it read: each URI with its digest. */
  records: z.array(z.tuple([z.string(), z.string()])),
  remote: z.boolean(),
  expires: z.number().optional(),
  mistakes: z.array(mistake).optional(),
});

/** Stands for a plan whose pages depend on the request: the sets of request keys that they have read. */
const variants = z.object({ selectors: z.array(z.array(z.string()).readonly()).readonly() });

const head = z.union([page, variants]);

export type SharedFile = z.infer<typeof file>;
export type SharedPage = z.infer<typeof page> & { readonly body: Uint8Array };
export type SharedValue = SharedPage | z.infer<typeof variants>;

export function encode(name: string, value: SharedValue): Buffer {
  const json = Buffer.from(JSON.stringify({ ...value, body: undefined }));
  const bytes = Buffer.concat([Buffer.alloc(HEAD_START), json, ...("body" in value ? [value.body] : [])]);
  bytes.writeUInt32BE(json.length, CHECKSUM_BYTES);
  checksumOf(name, bytes).copy(bytes);
  return bytes;
}

/** Undefined for anything that `encode` did not make for this name. */
export function decode(name: string, bytes: Buffer | null | undefined): SharedValue | undefined {
  if (!bytes || !checksumOf(name, bytes).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
  const bodyStart = HEAD_START + bytes.readUInt32BE(CHECKSUM_BYTES);
  const value = head.parse(JSON.parse(bytes.toString("utf8", HEAD_START, bodyStart)));
  // A copy, or the cache would hold the connection's whole buffer.
  return "selectors" in value ? value : { ...value, body: new Uint8Array(bytes.subarray(bodyStart)) };
}

function checksumOf(name: string, bytes: Buffer): Buffer {
  return createHash("sha256").update(name).update(bytes.subarray(CHECKSUM_BYTES)).digest();
}
