import type { QName } from "../../xml/names.js";
import type { NodeTest, SequenceType } from "../../xpath/syntax/tree.js";
import type { Dialect } from "../../dialect.js";
import type { Mistakes } from "../mistakes.js";
import type { OutputDefinition } from "../output.js";
import type { ModeDeclaration } from "../patterns/mode.js";
import type { Binding, Body, Content, Expression, Match, Parameter, Placed } from "./instructions.js";

/**
 * By the fingerprint of a name; that of NO_NAME, 0, for what has none. Declarations that lost to one of higher
 * import precedence are left out.
 */
export type ByName<Value> = ReadonlyMap<number, Value>;

/** A whole stylesheet. All static errors have been noted, but for those of variables, functions and types. */
export interface Program {
  /** Of the principal module. */
  readonly uri: string;
  readonly dialect: Dialect;
  /** Those found so far. What is wrong has a stand-in. */
  readonly mistakes: Mistakes;
  /** Those with a match, by rising import precedence and then in declaration order. */
  readonly rules: readonly TemplateRule[];
  /** One that has a match as well is the same object as in `rules`. */
  readonly namedTemplates: ByName<Template>;
  /** Only those that xsl:mode declares. */
  readonly modes: ByName<ModeDeclaration>;
  readonly defaultMode: QName;
  readonly globalContextItem: ContextItem | undefined;
  readonly globals: ByName<Global>;
  /** They got their values while the stylesheet was read. */
  readonly staticParameters: readonly QName[];
  /** No two have the same name and arity. */
  readonly functions: readonly StylesheetFunction[];
  readonly keys: ByName<readonly Key[]>;
  readonly accumulators: ByName<Accumulator>;
  /** The declarations of each name, in the order in which they are applied. None uses itself. */
  readonly attributeSets: ByName<readonly AttributeSet[]>;
  /** There is always an unnamed one. */
  readonly outputs: ByName<OutputDefinition>;
  /** The first whose test an element passes decides. Empty if nothing is stripped. */
  readonly spaceRules: readonly SpaceRule[];
  /** The same for the documents that each used package reads, by its number. */
  readonly librarySpaceRules: ReadonlyMap<number, readonly SpaceRule[]>;
  /** The symbols (see packages/names.ts) of what a caller cannot start with. */
  readonly privates: ReadonlySet<string>;
}

export interface Template extends Placed {
  readonly name: QName | undefined;
  /** For messages: `template name="toc"` or `template match="a/b"`. */
  readonly label: string;
  readonly contextItem?: ContextItem;
  readonly parameters: readonly Parameter[];
  readonly as: SequenceType | undefined;
  readonly body: Body;
  /** Higher wins. */
  readonly precedence: number;
  /** xsl:apply-imports sees the rules from this precedence up to, but without, `precedence`. */
  readonly lowestImported: number;
}

export interface TemplateRule extends Template {
  readonly match: Match;
  /** Undefined where each alternative has its default priority. */
  readonly priority: number | undefined;
  /** NO_NAME is the unnamed mode. */
  readonly modes: readonly QName[] | "all";
}

/** What an xsl:context-item or an xsl:global-context-item asks for. */
export interface ContextItem {
  readonly use: "required" | "optional" | "absent";
  /** Of exactly one item. */
  readonly as: SequenceType | undefined;
}

export interface Global extends Binding {
  readonly isParameter: boolean;
  readonly required: boolean;
}

export interface StylesheetFunction extends Placed {
  readonly name: QName;
  readonly parameters: readonly Parameter[];
  readonly as: SequenceType | undefined;
  readonly body: Body;
  /** If false, a built-in function of the same name is preferred. */
  readonly override: boolean;
  /** Within a transformation, a call with the same arguments gives the earlier result. */
  readonly isMemoized: boolean;
  /** A func:function: it keeps the caller's focus, its parameters have defaults, and func:result gives its value. */
  readonly isExslt: boolean;
}

/** `select` is the use attribute. */
export interface Key extends Placed, Content {
  readonly name: QName;
  readonly match: Match;
  /** An absolute URI that `collationNamed` knows, the same for all keys of a name. */
  readonly collation: string;
  /** A node's values are the parts of one key, not a key each. The same for all keys of a name. */
  readonly composite: boolean;
}

export interface Accumulator extends Placed {
  readonly name: QName;
  readonly as: SequenceType | undefined;
  readonly initial: Expression;
  /** Each sees the value so far as $value. */
  readonly rules: readonly (Placed & Content & { readonly match: Match; readonly phase: "start" | "end" })[];
}

export interface AttributeSet extends Placed {
  readonly name: QName;
  /** Applied before `body`. */
  readonly attributeSets: readonly QName[];
  readonly body: Body;
}

export interface SpaceRule {
  readonly test: NodeTest;
  readonly strip: boolean;
}
