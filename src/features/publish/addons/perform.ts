import { failureOf } from "../../../components/custom/modules.js";
import { describePlace, ImagoError, isNotFound, isUnavailable } from "../../../base/errors.js";
import type { Context } from "../../../pipeline/context.js";
import { withContext } from "../../../pipeline/threads/tasks.js";
import { resolveUri, schemeOf } from "../../../base/uri.js";
import type { Tree } from "../../../engine/xml/tree.js";
import type { Addon, Job, Problem, Tools } from "./addon.js";
import { addonFor, parametersOf, toolchainOf } from "./choose.js";
import { importAddon } from "./import.js";
import { jobFor } from "./job.js";
import type { Results, Task } from "./task.js";
import { toolsFor } from "./tools.js";

const MOST_PROBLEMS_LOGGED = 20;

type Result = Results[keyof Results];

/** Runs on a render thread. */
export const performAddon = withContext(async (task: Task, context, progress: Job["progress"]): Promise<Result> => {
  const { action, source, modules } = task;
  let document: Tree;
  try {
    document = await context.open(source, source).tree({ positions: true });
  } catch (error) {
    if (isNotFound(error)) throw new ImagoError("IMAGO_BAD_PUBLICATION", `the source ${error.message}`);
    const problem = problemOf(error, source);
    if (action.kind === "validate") return { problems: [problem] };
    throw new ImagoError("IMAGO_INVALID_DOCUMENT", problem.message, problem.place);
  }
  const addon = addonFor(document, (await Promise.all(modules.map(importAddon))) as Addon[]);
  try {
    return await performWith(addon, task, context, progress);
  } catch (error) {
    if (error instanceof ImagoError) throw error;
    const { message, location } = failureOf(error);
    throw new ImagoError("IMAGO_ADDON", `the ${addon.name} add-on failed: ${message}`, location);
  }
});

async function performWith(
  addon: Addon,
  { action, source }: Task,
  context: Context,
  progress: Job["progress"],
): Promise<Result> {
  const tools = toolsFor(source, context, { skipsMissing: action.kind === "dependencies" });
  if (action.kind === "validate") return { addon: addon.name, problems: await problemsOf(addon, tools) };
  if (action.kind === "dependencies") return dependenciesOf(addon, tools);
  const toolchain = toolchainOf(addon, action.toolchain);
  const parameters = parametersOf(toolchain, action.parameters);
  if (action.kind === "check") return null;
  refuseInvalid(await problemsOf(addon, tools), tools);
  const { job, written } = jobFor(tools, parameters, action.folder, context, progress);
  await toolchain.run(job);
  return [...written].sort();
}

async function problemsOf(addon: Addon, tools: Tools): Promise<readonly Problem[]> {
  let problems: readonly Problem[];
  try {
    problems = await addon.validate(tools);
  } catch (error) {
    return [problemOf(error, tools.source)];
  }
  if (Array.isArray(problems) && problems.every((each) => each?.message && each.place?.uri)) {
    // An add-on's own objects may hold what cannot be sent to the server.
    return problems.map(({ message, place: { uri, line, column } }) => ({ message, place: { uri, line, column } }));
  }
  throw new Error("validate() must give an array of { message, place }, which is empty for a valid document.");
}

/** Throws the error again unless it is the document's fault. */
function problemOf(error: unknown, source: string): Problem {
  if (!(error instanceof ImagoError && (isUnavailable(error) || error.code === "IMAGO_INVALID_DOCUMENT"))) throw error;
  return { message: error.message, place: error.location ?? { uri: source } };
}

function refuseInvalid([first, ...others]: readonly Problem[], tools: Tools): void {
  if (!first) return;
  for (const { message, place } of others.slice(0, MOST_PROBLEMS_LOGGED))
    tools.log(`${describePlace(place)} ${message}`);
  const count = others.length > 0 ? ` (the first of ${others.length + 1} problems)` : "";
  throw new ImagoError("IMAGO_INVALID_DOCUMENT", first.message + count, first.place);
}

async function dependenciesOf(addon: Addon, tools: Tools): Promise<Results["dependencies"]> {
  await tools.read(tools.source, { xinclude: true });
  const tried: string[] = [];
  const exists = async (uri: string): Promise<boolean> => {
    const found = await tools.exists(uri);
    if (!found) tried.push(uri);
    return found;
  };
  const filesAmong = (uris: readonly string[]): string[] =>
    uris.map((uri) => resolveUri(uri, tools.source)).filter((uri) => schemeOf(uri) === "file");
  const files = filesAmong((await addon.dependencies?.({ ...tools, exists })) ?? []);
  const named = await Promise.all(files.map(async (uri) => ({ uri, exists: await tools.exists(uri) })));
  return { named, tried: filesAmong(tried) };
}
