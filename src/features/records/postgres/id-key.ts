import { hash } from "node:crypto";

/** An entry of a B-tree holds at most 2,704 bytes. */
const LONGEST_PLAIN = 200;

/** What stands for an id in the index. That of a long id is longer than any short id, and so never equals one. */
export function keyOf(id: string): string {
  return id.length <= LONGEST_PLAIN ? id : id.slice(0, LONGEST_PLAIN) + hash("sha256", id, "base64url");
}
