/** How far the reader of a pipe may fall behind. */
const MOST_WAITING = 4 << 20;

let lost = 0;

function ignore(): void {}

/**
 * Writes to standard error. What a full disk or a closed or stuck pipe does not take is lost, and the program goes on.
 * `lossOf` gives the line that tells of that, once the log can be written again.
 */
export function writeLog(line: string, lossOf: (message: string) => string): void {
  const { stderr } = process;
  if (!stderr.listeners("error").includes(ignore)) stderr.on("error", ignore);
  if (stderr.writableLength > MOST_WAITING) {
    lost++;
    return;
  }
  const told = lost;
  lost = 0;
  // It starts on a new line, as the disk may have filled in the middle of one.
  const loss = told === 0 ? "" : `\n${lossOf(`the log could not be written, and lacks ${told} of its lines`)}`;
  stderr.write(loss + line, (error) => {
    if (error) lost += told + 1;
  });
}
