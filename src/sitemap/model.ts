import type { Location } from "../errors.js";
import type { Declaration } from "../pipeline/plan.js";
import type { MatchTest } from "../pipeline/routing-component.js";
import type { Declarations } from "./declarations.js";
import type { Template } from "./variables.js";

// A compiled sitemap: its elements with names looked up and attributes parsed.

export type ParameterTemplates = readonly (readonly [name: Template, value: Template])[];

/** An element that names a component. */
export interface StepTemplate {
  readonly declaration: Declaration;
  readonly src?: Template;
  readonly parameters: ParameterTemplates;
  readonly mimeType?: Template;
  readonly parts?: readonly PartTemplate[];
  readonly location: Location;
}

export interface PartTemplate {
  readonly src: Template;
  readonly element?: Template;
  readonly ns?: Template;
  readonly prefix?: Template;
  readonly stripRoot?: Template;
}

export interface MatchNode extends StepTemplate {
  readonly kind: "match";
  readonly pattern: Template;
  /** Where the pattern has no variables and the matcher is one that we have. */
  readonly test: MatchTest | undefined;
  readonly children: readonly SitemapNode[];
}

export interface StageNode extends StepTemplate {
  readonly kind: "generate" | "transform";
}

export interface LastNode extends StepTemplate {
  readonly kind: "serialize" | "read";
  readonly status?: Template;
}

export interface RedirectNode {
  readonly kind: "redirect";
  readonly uri: Template;
  readonly permanent: boolean;
  readonly location: Location;
}

export interface MountNode {
  readonly kind: "mount";
  readonly src: Template;
  readonly uriPrefix?: Template;
  readonly location: Location;
}

/** Fails the requests that reach it. */
export interface UnsupportedNode {
  readonly kind: "unsupported";
  readonly what: string;
  readonly location: Location;
}

export type SitemapNode = MatchNode | StageNode | LastNode | RedirectNode | MountNode | UnsupportedNode;

export interface PipelineNode extends StepTemplate {
  readonly internalOnly: boolean;
  readonly children: readonly SitemapNode[];
}

export interface Sitemap {
  readonly declarations: Declarations;
  readonly pipelines: readonly PipelineNode[];
}
