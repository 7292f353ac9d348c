import type { RedisSettings } from "../../../redis/settings.js";
import { ImagoError } from "../../../../base/errors.js";
import type { Output } from "../queue.js";
import { type JobData, move, type Step, stepsOf } from "./bull.js";
import { type Entry, type Job, lost, type Result } from "./entry.js";
import type { Argument, Conversation, Link } from "./link.js";
import { commitScript, FORMAT, LIST, LOOK, NEXT_PLACE, OWN_STEPS, TOKENS } from "./scripts.js";

/** A lease that an outage has cost lapses within one length of its end. The second leaves time to notice that. */
const LEASES_EXCUSED = 2;

/** An id at one instant. */
export interface View extends Entry {
  readonly jobId: string;
  readonly version: string;
  readonly position: number | null;
}

export interface Listing {
  readonly running: Job[];
  readonly waiting: Job[];
  readonly results: Result[];
  /** By job id. */
  readonly outputs: Map<string, Output>;
}

type RawView = [string, string, number, string, string, string, string, string];

/** The queue's keys. A change is one script, which does nothing if the id is no longer as it was seen. */
export class Store {
  readonly #settings: RedisSettings;
  readonly #leaseMs: number;
  readonly #link: Link;
  #outagesNoted = 0;

  constructor(settings: RedisSettings, leaseMs: number, link: Link) {
    this.#settings = settings;
    this.#leaseMs = leaseMs;
    this.#link = link;
  }

  /** Costs the same however many jobs run. */
  async peek(conversation: Conversation, jobId: string): Promise<View> {
    return (await this.#look(conversation, jobId, false)).view;
  }

  /** First ends the leases that have lapsed, as nothing else does. With no job id, it shows the job that is next. */
  async settle(conversation: Conversation, jobId = ""): Promise<View> {
    for (;;) {
      const { view, lapsed, excused } = await this.#look(conversation, jobId, true);
      if (lapsed.length === 0) return view;
      for (const each of lapsed.sort((a, b) => a.running!.place - b.running!.place)) {
        await this.commit(conversation, each, lost(each, each.running!, excused));
      }
    }
  }

  /** Gives the new view, or nothing if another has changed the id first. */
  async commit(conversation: Conversation, from: View, to: Entry): Promise<View | undefined> {
    const { jobId } = from;
    const leaseMs = this.#leaseMs;
    const steps = await stepsOf(this.#settings.prefix, leaseMs, (bull) => move(bull, jobId, from, to, leaseMs));
    const [before, after] = [ownPartsOf(from), ownPartsOf(to)];
    for (const name of ["follower", "result", "output"] as const) {
      if (before[name] === after[name]) continue;
      steps.push({ name, lua: OWN_STEPS[name], keys: 0, args: [jobId, JSON.stringify(after[name]) ?? ""] });
    }
    return this.#run(conversation, steps, jobId, from.version);
  }

  /** BullMQ picks the job, so workers never compete for one. */
  async startNext(conversation: Conversation, token: string): Promise<View | undefined> {
    const steps = await stepsOf(this.#settings.prefix, this.#leaseMs, (bull) => bull.moveToActive(token));
    return this.#run(conversation, steps, "", "");
  }

  /** Later than all so far. One that goes unused leaves a harmless gap. */
  nextPlace(conversation: Conversation): Promise<number> {
    return this.#evaluate(conversation, "place", NEXT_PLACE);
  }

  async list(conversation: Conversation): Promise<Listing> {
    const [active, prioritized, results, pairs] = await this.#evaluate<[string[], string[], string[], string[]]>(
      conversation,
      "list",
      LIST,
    );
    const started: JobData[] = active.map((data) => JSON.parse(data));
    const waiting: Job[] = prioritized.map((data) => JSON.parse(data).job);
    const outputs = new Map<string, Output>();
    for (let index = 0; index < pairs.length; index += 2) outputs.set(pairs[index]!, JSON.parse(pairs[index + 1]!));
    return {
      running: started.map(({ job }) => job).sort(byPlace),
      waiting: waiting.concat(started.flatMap(({ follower }) => follower ?? [])).sort(byPlace),
      results: results.map((result) => JSON.parse(result)),
      outputs,
    };
  }

  async tokens(conversation: Conversation): Promise<Set<string>> {
    const [locks, outputs] = await this.#evaluate<[string[], string[]]>(conversation, "tokens", TOKENS);
    return new Set([...locks.filter(Boolean), ...outputs.map((output) => JSON.parse(output).token)]);
  }

  /** Also tells the other processes of any outage that this one has seen. */
  async #look(conversation: Conversation, jobId: string, scan: boolean) {
    // The count is read once the connection is ready, since waiting for that may be the outage.
    const outages = await conversation.send(async () => this.#link.outages);
    const excuseMs = outages > this.#outagesNoted ? this.#leaseMs * LEASES_EXCUSED : "";
    const args = [jobId, scan ? 1 : "", excuseMs];
    const reply = await this.#evaluate<[number, number, RawView, RawView[]]>(conversation, "look", LOOK, args);
    const [format, excused, view, lapsed] = reply;
    if (format > FORMAT) throw this.#tooNew(format);
    this.#outagesNoted = outages;
    return { excused: excused === 1, view: viewOf(view), lapsed: lapsed.map(viewOf) };
  }

  async #run(conversation: Conversation, steps: Step[], jobId: string, version: string): Promise<View | undefined> {
    const name = `commit ${steps.map((step) => step.name).join(" ")}`;
    const args = steps.flatMap((step) => [step.keys, step.args.length, ...step.args]);
    const reply = await conversation.evaluate(name, () => commitScript(steps), [
      this.#settings.prefix,
      jobId,
      version,
      ...args,
    ]);
    return reply ? viewOf(reply as RawView) : undefined;
  }

  #evaluate<Reply>(conversation: Conversation, name: string, lua: string, args: Argument[] = []): Promise<Reply> {
    return conversation.evaluate(`queue ${name}`, () => lua, [this.#settings.prefix, ...args]) as Promise<Reply>;
  }

  #tooNew(format: number): ImagoError {
    return new ImagoError(
      "IMAGO_STORE",
      `the queue in Redis at ${this.#settings.address} has format ${format}, and this version of Imago reads ` +
        `format ${FORMAT}. Upgrade Imago, or choose another --redis-prefix.`,
    );
  }
}

function viewOf([jobId, version, position, data, waits, lock, result, output]: RawView): View {
  const { job, follower } = parsed<JobData>(data) ?? {};
  const jobs = waits ? { waiting: job } : { running: job, waiting: follower, token: lock || undefined };
  return { jobId, version, position: position || null, ...jobs, result: parsed(result), output: parsed(output) };
}

function parsed<T>(json: string): T | undefined {
  return json ? JSON.parse(json) : undefined;
}

function ownPartsOf({ running, waiting, result, output }: Entry) {
  return { follower: running && waiting?.place, result, output };
}

function byPlace(a: Job, b: Job): number {
  return a.place - b.place;
}
