import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { LRUCache } from "lru-cache";

export const SESSION_SECONDS = 12 * 3600;
const MOST_SESSIONS = 1000;

/** A browser that has signed in. */
export interface Session {
  /** The value of its cookie. */
  readonly id: string;
  /** Goes with each of its forms. No other site can read it. */
  readonly formToken: string;
}

export function newSecret(): string {
  return randomBytes(24).toString("base64url");
}

/** Compares digests, so that the time tells neither the secret's length nor its start. */
export function isSecret(guess: string, secret: string): boolean {
  return timingSafeEqual(digestOf(guess), digestOf(secret));
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** The server's token, and the sessions that were opened with it. */
export class Credentials {
  readonly #token: string;
  readonly #sessions = new LRUCache<string, Session>({ max: MOST_SESSIONS, ttl: 1000 * SESSION_SECONDS });

  constructor(token: string) {
    this.#token = token;
  }

  isToken(guess: string): boolean {
    return isSecret(guess.trim(), this.#token);
  }

  openSession(): Session {
    const session = { id: newSecret(), formToken: newSecret() };
    this.#sessions.set(session.id, session);
    return session;
  }

  session(id: string): Session | undefined {
    return this.#sessions.get(id);
  }

  closeSession({ id }: Session): void {
    this.#sessions.delete(id);
  }
}
