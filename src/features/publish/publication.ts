/** A document to compile. */
export interface Publication {
  /** Chosen by whoever submits it. A later publication with the same id takes its place. */
  readonly id: string;
  /** The document, as a path from the site's root. */
  readonly source: string;
  readonly toolchain: string;
  readonly parameters: Readonly<Record<string, string>>;
}

/** Hears how a publication is getting on. */
export interface Reporter {
  /** From 0 to 1. */
  progress(share: number): void;
  log(line: string): void;
}

/** What a worker needs of the add-ons. */
export interface Compiler {
  /**
   * Writes the outputs into `folder`, which exists and is empty, and gives their paths from there. Throws an
   * ImagoError. When `signal` aborts, the work stops.
   */
  compile(publication: Publication, folder: string, reporter: Reporter, signal?: AbortSignal): Promise<string[]>;
}
