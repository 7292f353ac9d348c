import type { Frame, Location } from "../../../base/errors.js";
import { fail, type XPathError } from "../../xpath/error.js";
import type { NodeTest } from "../../xpath/syntax/tree.js";
import { EMPTY, type Sequence } from "../../xpath/values/items.js";
import { QNameValue } from "../../xpath/values/qnames.js";
import { buildSequence, type Writer, writeItems } from "./construct.js";
import { ContentOutput } from "./content-output.js";
import { type DynamicError, dynamicErrorIn } from "./failure.js";
import type { Output } from "./output.js";
import { inheritedOf, type Transformation } from "./transformation.js";
import { WatchedOutput } from "./watched-output.js";

// xsl:try and xsl:catch (XSLT 3.0, 8.3).

/** The values of the variables that an xsl:catch declares, by their local names. */
export interface ErrorVariables {
  readonly code: QNameValue;
  readonly description: string;
  readonly value: Sequence;
  readonly module: string;
  readonly "line-number": bigint | undefined;
  readonly "column-number": bigint | undefined;
}

interface TrySite {
  readonly rollsBack: boolean;
  /** The name tests of each xsl:catch. */
  readonly clauses: readonly (readonly NodeTest[])[];
}

export interface Caught {
  /** Which xsl:catch takes it. */
  readonly clause: number;
  readonly variables: ErrorVariables;
}

/** Gives undefined if all went well. Otherwise nothing was written. `reached` tells how far its own template got. */
export function attempt(
  t: Transformation,
  out: Output,
  { rollsBack, clauses }: TrySite,
  write: Writer,
  reached: () => Frame,
): Caught | undefined {
  const direct = !rollsBack && out instanceof ContentOutput && !t.temporary ? new WatchedOutput(out) : undefined;
  const inherited = inheritedOf(t);
  const depth = ++t.tryDepth;
  let items: Sequence = EMPTY;
  try {
    if (direct) write(direct);
    else items = buildSequence(t, write);
  } catch (thrown) {
    const failure = dynamicErrorIn(thrown);
    if (!failure || failure.reach < depth) throw thrown;
    const { error, location = reached().location } = failure;
    const clause = clauses.findIndex((tests) => tests.some((test) => names(test, error)));
    if (clause < 0) throw thrown;
    Object.assign(t, inherited);
    if (direct?.isWritten) {
      fail("XTDE3530", `rollback-output="no" forbids taking back the output before ${error.code}: ${error.message}`);
    }
    return { clause, variables: variablesFor(error, location) };
  } finally {
    t.tryDepth = depth - 1;
  }
  writeItems(out, items);
  return undefined;
}

/** For what the specification lets fail without ending the transformation. */
export function recovering<Result>(
  t: Transformation,
  compute: () => Result,
  recover: (failure: DynamicError) => Result,
): Result {
  const inherited = inheritedOf(t);
  try {
    return compute();
  } catch (thrown) {
    const failure = dynamicErrorIn(thrown);
    if (!failure) throw thrown;
    Object.assign(t, inherited);
    return recover(failure);
  }
}

function names({ uri, local }: NodeTest, { qname }: XPathError): boolean {
  return (uri ?? qname.uri) === qname.uri && (local ?? qname.local) === qname.local;
}

function variablesFor({ qname, message, value }: XPathError, { uri, line, column }: Location): ErrorVariables {
  return {
    code: new QNameValue(qname),
    description: message,
    value,
    module: uri,
    "line-number": line === undefined ? undefined : BigInt(line),
    "column-number": column === undefined ? undefined : BigInt(column),
  };
}
