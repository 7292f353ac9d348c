import type { Configuration } from "../config/configuration.js";
import type { PoolSizes } from "../config/pool-sizes.js";
import { ImagoError, type Location } from "../base/errors.js";
import type { Stamp } from "../sources/stamp.js";

/** A component as map:components declares it. */
export interface Declaration {
  readonly name: string;
  /** The `src` attribute: as a rule a Java class. */
  readonly className: string;
  /** The declaring element, with its attributes. */
  readonly configuration: Configuration;
  readonly pool: PoolSizes;
  readonly location: Location;
  /** Where `src` names a JavaScript file. */
  readonly module?: CustomModule;
  /** A short digest of the name, class, configuration, file and module. */
  readonly key: string;
}

/** A site's own component. */
export interface CustomModule {
  /** What to import. It changes whenever the module's files do. */
  readonly url: string;
  readonly cacheable: boolean;
  /** Its own file and those that it imports, as they were when `url` was made. */
  readonly files: readonly (readonly [path: string, stamp: Stamp])[];
}

/** One component's part in a plan, with its variables resolved. */
export interface Step {
  readonly declaration: Declaration;
  /** Empty where the sitemap gives none. */
  readonly src: string;
  /** Has no prototype, so any name may be looked up. */
  readonly parameters: Readonly<Record<string, string | undefined>>;
  /** The names of the parameters that hold, in whole or in part, text that the sitemap itself does not spell. */
  readonly untrusted: readonly string[];
  /** For those that are so only in part: their pieces, with such text at the odd places. */
  readonly pieces?: Readonly<Record<string, readonly string[] | undefined>>;
  /** Such text in `src`, and in that of each part. */
  readonly untrustedSources?: readonly string[];
  /** For a serializer or reader: the type that the step or else its declaration gives. */
  readonly mimeType?: string;
  /** For a serializer that nests others: all that the sitemap declares, by name. */
  readonly serializers?: Readonly<Record<string, Declaration>>;
  /** For map:aggregate. */
  readonly parts?: readonly Part[];
  readonly location: Location;
}

/** A map:part. Attributes that it lacks are empty. */
export interface Part {
  readonly src: string;
  readonly element: string;
  readonly ns: string;
  readonly prefix: string;
  readonly stripRoot: boolean;
}

/** A sitemap at the place where it is mounted. */
export interface Scope {
  readonly uri: string;
  /** What the mounts have taken from the front of the path. */
  readonly prefix: string;
  readonly parent?: Scope;
  /** The Java classes that the site supplies here, if any. */
  readonly classes?: readonly Declaration[];
  /** Tells scopes apart. */
  readonly key: string;
}

/** What routing decides to run. Plain data: it can be printed, used as a key and sent to a thread. */
export interface Plan {
  readonly scope: Scope;
  /** The generator and the transformers. Empty when `last` is a reader. */
  readonly stages: readonly Step[];
  /** The serializer or the reader. */
  readonly last: Step;
  /** The map:pipeline, with its type and parameters. */
  readonly pipeline: Step;
}

/** The plan, cut short after some of its stages. */
export function firstStages(plan: Plan, count: number): Plan {
  if (count >= 1 && count <= plan.stages.length) return { ...plan, stages: plan.stages.slice(0, count) };
  throw new ImagoError(
    "IMAGO_BAD_REQUEST",
    `there is no stage ${count}: the pipeline has ${plan.stages.length} that give XML.`,
  );
}
