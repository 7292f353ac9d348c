/** What `work` gives, or `undefined` if it takes longer than `ms`. The work goes on either way. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout;
  const late = new Promise<undefined>((resolve) => {
    // Timers run before sockets are read, so an answer that came while this process was busy gets its turn first.
    timer = setTimeout(() => setImmediate(resolve, undefined), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
