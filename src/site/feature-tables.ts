import { Registry } from "../components/registry.js";
import { httpScheme } from "../sources/remote/scheme.js";
import type { Scheme } from "../sources/scheme.js";
import type { Feature } from "./feature.js";

// The main thread and each render thread make the same tables from the same list.

export function componentsOf(features: readonly Feature[]): Registry {
  return new Registry(features.flatMap((feature) => feature.components ?? []));
}

export function schemesOf(features: readonly Feature[]): Scheme[] {
  return [...features.flatMap((feature) => feature.schemes ?? []), httpScheme];
}
