import { afterAll, onTestFinished } from "vitest";

type CleanUp = () => void | Promise<void>;

/** Set while something is being made that several tests share. */
let sharedCleanUps: CleanUp[] | undefined;

/** Cleans up when the test ends or, within `shared`, when the last of its users has. */
export function whenDone(cleanUp: CleanUp) {
  if (sharedCleanUps) sharedCleanUps.push(cleanUp);
  else onTestFinished(cleanUp);
}

/** For a site or server that the tests of a file or `describe` only read. The first to ask for it makes it. */
export function shared<Made>(make: () => Made | Promise<Made>) {
  const cleanUps: CleanUp[] = [];
  let made: Promise<Made> | undefined;
  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  async function start() {
    sharedCleanUps = cleanUps;
    try {
      return await make();
    } finally {
      sharedCleanUps = undefined;
    }
  }
  return () => (made ??= start());
}
