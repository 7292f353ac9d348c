import type { JavaEnvironment } from "../../engine/java/definition.js";
import { membersNamed } from "../../engine/java/members.js";
import { classNamed } from "../../engine/java/table.js";
import { type JavaName, javaNameOf } from "../../engine/xslt/java/names.js";
import { declarationsOf, type Modules } from "../../engine/xslt/modules.js";
import { javaNamespacesOf } from "../../engine/xslt/read/java-components.js";
import type { Finding } from "./findings.js";
import { callsIn, elementsFrom, expressionsOf, parsed } from "./stylesheet-expressions.js";

const HINT = /:[\w.-]+\s*\(|function-available/;

function lackOf({ className, member }: JavaName, environment: JavaEnvironment): string | undefined {
  if (className === undefined) return undefined;
  if (!classNamed(className, environment)) return `the Java class ${className}`;
  return membersNamed(className, member, environment).length > 0 ? undefined : `Java's ${className}.${member}()`;
}

/** The first call of each class or method that Imago lacks, unless the stylesheet asks whether it is there. */
export function missingJavaIn({ byUri }: Modules, environment: JavaEnvironment): Finding[] {
  const modules = [...byUri.values()];
  const javaNamespaces = javaNamespacesOf(modules);
  const calls = modules
    .flatMap(({ root }) => elementsFrom(root))
    .flatMap((element) =>
      expressionsOf(element)
        .filter((text) => HINT.test(text))
        .flatMap((text) => callsIn(parsed(text, element)))
        .map(({ name, args }) => ({ name, args, element })),
    );
  const defined = new Set(
    modules
      .flatMap(declarationsOf)
      .filter(({ name }) => name.local === "function")
      .map((each) => each.namespaces.uriOf(each.attribute("name")?.trim().split(":")[0] ?? "")),
  );
  const lackOfName = (uri: string | undefined, local: string) => {
    const found = uri === undefined || defined.has(uri) ? undefined : javaNameOf({ uri, local }, { javaNamespaces });
    return found && lackOf(found, environment);
  };
  const settled = new Set<string | undefined>([undefined]);
  for (const { name, args, element } of calls) {
    if (name.local !== "function-available" || args[0]?.kind !== "literal") continue;
    const [prefix, local = ""] = String(args[0].value).split(":");
    settled.add(lackOfName(element.namespaces.uriOf(prefix), local));
  }
  return calls.flatMap(({ name, element: { location } }): Finding[] => {
    const lack = lackOfName(name.uri, name.local);
    if (settled.has(lack)) return [];
    settled.add(lack);
    const remedy = `"Java's classes" in the manual says how a site supplies its own.`;
    const message = `Imago has no equivalent of ${lack}, so a page that reaches this call fails. ${remedy}`;
    return [{ severity: "warning", code: "IMAGO_UNSUPPORTED", message, location }];
  });
}
