import { ImagoError } from "../base/errors.js";
import type { Setting } from "../pipeline/threads/tasks.js";
import type { Work } from "../pipeline/threads/thread.js";
import type { Dependencies } from "../sources/dependencies.js";
import { ownerWithoutRequest } from "./exchange/exchange.js";
import { requestDataOf } from "./messages.js";
import type { Services } from "./services.js";

/** Has a render thread do work that no client has asked for. Its context is the root sitemap's, with no request values. */
export async function performWork<Input, Result, Note>(
  services: Services,
  work: Omit<Work<Input, Result, Note>, keyof Setting>,
): Promise<{ readonly result: Result; readonly dependencies: Dependencies }> {
  const setting = { scope: services.rootScope, request: requestDataOf({ url: "/" }, "") };
  const performed = await services.threads.perform({ ...work, ...setting }, ownerWithoutRequest(services));
  if ("error" in performed) throw ImagoError.fromData(performed.error);
  return performed;
}
