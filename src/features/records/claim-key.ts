import { randomBytes } from "node:crypto";

/** The name of a posted collection. Whoever knows it can read the records through a site's pages. */
export function newClaimKey(): string {
  return `claim-${randomBytes(16).toString("hex")}`;
}

export function isClaimKey(name: string): boolean {
  return /^claim-[0-9a-f]{32}$/.test(name);
}
