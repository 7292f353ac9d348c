import { ImagoError } from "../base/errors.js";
import type { Declaration } from "../pipeline/plan.js";
import { actions } from "./actions/index.js";
import { adapt } from "./custom/adapt.js";
import { flowComponents } from "./flow/index.js";
import { generators } from "./generators/index.js";
import { i18nComponents } from "./i18n/index.js";
import { matchers } from "./matchers/index.js";
import { inputModules } from "./modules/index.js";
import { readers } from "./readers/index.js";
import { selectors } from "./selectors/index.js";
import { serializers } from "./serializers/index.js";
import type { Components, ComponentTable } from "../sitemap/components.js";
import { transformers } from "./transformers/index.js";

const TABLES: readonly ComponentTable[] = [
  { generator: generators, transformer: transformers, serializer: serializers, reader: readers },
  { matcher: matchers, selector: selectors, action: actions, module: inputModules },
  i18nComponents,
  flowComponents,
];

export function componentsOf<Kind extends keyof Components>(kind: Kind): Components[Kind][] {
  return TABLES.flatMap((table): readonly Components[Kind][] => table[kind] ?? []);
}

const byClass = new Map<string, Components[keyof Components] | undefined>();

/** A declaration's `src` is a Java class of Cocoon, `imago:` and a component's name, or a JavaScript file. */
export function findComponent<Kind extends keyof Components>(
  kind: Kind,
  declaration: Declaration,
): Components[Kind] | undefined {
  const { className, module } = declaration;
  if (module) return adapt(declaration, module) as Components[Kind];
  const key = `${kind} ${className}`;
  if (!byClass.has(key)) {
    byClass.set(
      key,
      componentsOf(kind).find(
        ({ name, javaClasses }) => javaClasses.includes(className) || className === `imago:${name}`,
      ),
    );
  }
  return byClass.get(key) as Components[Kind] | undefined;
}

const CONSTRUCTS: readonly [classes: RegExp, construct: string][] = [
  [/ServerPages/, "XSP"],
  [/\.(?:forms|woody)\./, "Cocoon Forms"],
  [/Continuation/, "continuations"],
];

/** Says what a declaration is that has no component. */
export function describeLacking(kind: string, { name, className }: Declaration): string {
  const construct = CONSTRUCTS.find(([classes]) => classes.test(className))?.[1];
  const what = construct
    ? `needs ${construct} (${className}), which Imago does not run`
    : `is the Java class ${className}, for which Imago has no counterpart`;
  return `the ${kind} "${name}" ${what}.`;
}

export function componentFor<Kind extends keyof Components>(kind: Kind, declaration: Declaration): Components[Kind] {
  const component = findComponent(kind, declaration);
  if (component) return component;
  throw new ImagoError("IMAGO_UNSUPPORTED", describeLacking(kind, declaration));
}
