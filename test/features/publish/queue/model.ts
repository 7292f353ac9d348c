/** So long that the real time that a test takes does not count. */
export const LEASE_MS = 3_600_000;

/** The policy, as plainly as it can be put: one array, in order. */
export class Model {
  now = 0;
  jobs = [];
  /** The last to end is first. */
  results = [];

  submit(publication) {
    const fresh = { publication, losses: 0, token: undefined };
    const waiting = this.#waiting(publication.id);
    if (waiting) Object.assign(waiting, fresh);
    else this.jobs.push(fresh);
  }

  next({ id, busy }) {
    const isRunning = (job) => this.jobs.some((other) => other.token && idOf(other) === idOf(job));
    const job = this.jobs.find((each) => !isRunning(each) && (id === undefined || idOf(each) === id));
    return busy && job?.losses >= 2 ? undefined : job;
  }

  start(job, token) {
    Object.assign(job, { token, expires: this.now + LEASE_MS });
  }

  renew(token) {
    const job = this.#held(token);
    if (!job || job.removed) return false;
    this.start(job, token);
    return true;
  }

  finish(token, files) {
    const job = this.#held(token);
    this.jobs = this.jobs.filter((each) => each !== job);
    if (!job || job.removed) return false;
    const output = files ? { token, files } : this.output(idOf(job));
    this.results = this.results.filter((each) => idOf(each) !== idOf(job));
    this.results.unshift({ publication: job.publication, status: files ? "done" : "failed", output });
    return true;
  }

  release(token) {
    const job = this.#held(token);
    if (!job) return;
    const newer = this.#waiting(idOf(job));
    this.jobs = this.jobs.filter((each) => each !== (job.removed ? job : newer));
    Object.assign(job, newer, { token: undefined });
  }

  remove(id) {
    const known = this.list().some((state) => state.id === id);
    this.jobs = this.jobs.filter((job) => job.token || idOf(job) !== id);
    this.results = this.results.filter((result) => idOf(result) !== id);
    for (const job of this.jobs) if (idOf(job) === id) job.removed = true;
    return known;
  }

  pass(milliseconds) {
    this.now += milliseconds;
    const overdue = this.jobs.filter((job) => job.token && job.expires <= this.now);
    for (const job of overdue.sort((a, b) => a.expires - b.expires)) {
      if (++job.losses === 5) this.finish(job.token);
      else this.release(job.token);
    }
  }

  output(id) {
    return this.results.find((result) => idOf(result) === id)?.output;
  }

  tokens() {
    return new Set([...this.jobs, ...this.results.map(({ output }) => output)].flatMap((each) => each?.token ?? []));
  }

  list() {
    const state = (entry, status, position = null) => {
      return { ...entry.publication, status, position, outputs: this.output(idOf(entry))?.files ?? [] };
    };
    const jobs = this.jobs.filter((job) => !job.removed);
    const ended = this.results.filter((result) => !jobs.some((job) => idOf(job) === idOf(result)));
    return [
      ...jobs.filter((job) => job.token).map((job) => state(job, "running")),
      ...jobs.filter((job) => !job.token).map((job, index) => state(job, "queued", index + 1)),
      ...ended.map((result) => state(result, result.status)),
    ];
  }

  get(id) {
    const states = this.list().filter((state) => state.id === id);
    return states.length === 0 ? { id, status: "not-in-queue" } : { ...states[0], position: states.at(-1).position };
  }

  #waiting(id) {
    return this.jobs.find((job) => !job.token && idOf(job) === id);
  }

  #held(token) {
    return this.jobs.find((job) => job.token === token);
  }
}

function idOf({ publication }) {
  return publication.id;
}
