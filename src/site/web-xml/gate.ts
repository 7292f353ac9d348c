import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SiteSettings } from "../../config/settings.js";
import { ImagoError } from "../../base/errors.js";
import type { Snapshot } from "../../sources/stamp.js";
import type { SiteRequest } from "../messages.js";
import { type Access, accessTo, type Security } from "./constraints.js";
import { readWebXml, unreadable, type WebXml } from "./read.js";
import { spellingsOf } from "./spellings.js";

/** The files that a folder's address usually stands for. */
const WELCOME_FILES = ["index.html", "index.xml", "index.xhtml"];

/** Does a servlet container's part before a request from outside is routed. */
export class Gate {
  readonly #settings: SiteSettings;
  #webXml: WebXml | undefined;

  constructor(settings: SiteSettings) {
    this.#settings = settings;
  }

  /** The file as it is now. */
  webXml(snapshot: Snapshot): WebXml {
    if (this.#webXml && snapshot.unchanged(this.#webXml.files)) return this.#webXml;
    const webXml = readWebXml(this.#settings);
    // An editor or a deployment may take it away for a moment.
    if (!webXml.exists && this.#webXml?.constraints.length) {
      throw unreadable("the file has gone (to do without it, restart the server)", { uri: webXml.uri });
    }
    this.#webXml = webXml;
    return webXml;
  }

  /** Throws if a constraint keeps the request out. `path` is decoded, and has no leading slash. */
  admit(security: Security, path: string, { method = "GET", connection }: SiteRequest): void {
    if (security.constraints.length === 0) return;
    const { root } = this.#settings;
    const fold = existsSync(join(root, "web-inf", "WEB.XML")) ? lowerCase : String;
    const constraints = security.constraints.map((each) => ({ ...each, pattern: fold(each.pattern) }));
    // HEAD tells what GET would give.
    const methods = method === "HEAD" ? ["HEAD", "GET"] : [method.toUpperCase()];
    // A request from the program itself crosses no network.
    const isSecure = connection === undefined || connection.scheme === "https";
    for (const spelling of this.#pathsOf(`/${path}`)) {
      for (const each of methods) {
        const access = accessTo({ ...security, constraints }, fold(spelling), each);
        const refusal = access && refusalOf(access, isSecure);
        if (refusal) throw new ImagoError("IMAGO_GUARDED", `this request ${refusal}`, access.location);
      }
    }
  }

  *#pathsOf(path: string): Generator<string> {
    for (const spelling of spellingsOf(path, this.#settings.root)) {
      yield spelling;
      if (!spelling.endsWith("/")) continue;
      const index = WELCOME_FILES.find((name) => existsSync(join(this.#settings.root, spelling, name)));
      if (index) yield spelling + index;
    }
  }
}

/** For a file system that ignores case. */
function lowerCase(text: string): string {
  return text.toLowerCase();
}

/** Why an anonymous client is kept out, as the end of a sentence. */
export function refusalOf({ roles, needsHttps }: Access, isSecure: boolean): string | undefined {
  if (roles?.length === 0) return "is barred to everyone.";
  if (roles) {
    return (
      `needs a login with the role ${[...new Set(roles)].join(" or ")}, and Imago has no logins. If a proxy ` +
      "guards the path instead, remove the constraint."
    );
  }
  return needsHttps && !isSecure ? "needs HTTPS. Behind a proxy that provides it, give --trust-proxy." : undefined;
}
