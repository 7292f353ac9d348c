const GRACE_MS = 5000;

/** For a command that has closed all it had. Lines that wait for a log's stuck reader would keep the process alive. */
export function exitSoon(): void {
  setTimeout(() => process.exit(), GRACE_MS).unref();
}
