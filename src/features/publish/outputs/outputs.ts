import type { Readable } from "node:stream";

export interface OutputFile {
  /** Gives `size` bytes of one run's file, or fails. */
  readonly stream: Readable;
  readonly size: number;
}

/**
 * The files of runs, each under its lease's token. None is ever moved or changed: a run's files become an id's output
 * when the queue records their token, which it does together with the job's end.
 */
export interface Outputs {
  /** Throws unless this process can stage a run. */
  prepare(): Promise<void>;
  /** Makes the folder that a run writes into. */
  stage(token: string): Promise<string>;
  /** Stores the staged files whole and to last, where every server finds them. After a failure it may be called again. */
  keep(token: string, paths: readonly string[], signal: AbortSignal): Promise<void>;
  /** A download that has begun goes on though its output is discarded. The caller reads or destroys the stream. */
  open(token: string, path: string): Promise<OutputFile | undefined>;
  /** Never rejects: what cannot be removed now is left to a later sweep. */
  discard(token: string): Promise<void>;
  /** Removes what killed workers left behind. `inUse` gives the tokens to spare. */
  sweep(inUse: () => Promise<ReadonlySet<string>>): Promise<void>;
  close(): Promise<void>;
}
