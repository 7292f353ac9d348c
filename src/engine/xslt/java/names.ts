// Which class and member a function's name stands for, to Xalan and to Saxon.
import type { JavaEnvironment } from "../../java/definition.js";
import { type Member, membersNamed } from "../../java/members.js";
import { classNamed } from "../../java/table.js";
import type { QName } from "../../xml/names.js";
import type { StaticContext } from "../../xpath/context.js";

export interface JavaName {
  /** Undefined where it is the class of the first argument. */
  readonly className: string | undefined;
  readonly member: string;
  /** The processors that know this form. */
  readonly form: "xalan" | "saxon" | "both";
  /** Saxon's `?void=this`: a void method gives its object. */
  readonly voidGivesObject: boolean;
}

const ANY_PACKAGE = /^http:\/\/(?:xml\.apache\.org\/(?:xalan|xslt)|xsl\.lotus\.com)\/java$|^xalan:\/\/$/;
const CLASS_NAME = /^(?:[a-z]\w*\.)+[A-Z][\w$]*$/;
const PACKAGE_NAME = /^[a-z]\w*(?:\.[a-z]\w*)*$/;

type Bindings = Pick<StaticContext, "javaNamespaces">;

/** Undefined for a name that is not in one of the forms. */
export function javaNameOf(name: Pick<QName, "uri" | "local">, { javaNamespaces }: Bindings): JavaName | undefined {
  const written = javaNamespaces?.get(name.uri) ?? name.uri;
  const uri = written.replace(/\?void=this$/, "");
  const local = name.local.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const named = (className: string | undefined, member: string, form: JavaName["form"]): JavaName => ({
    className,
    member,
    form,
    voidGivesObject: uri !== written,
  });
  if (uri.startsWith("java:")) return named(uri.slice("java:".length), local, "saxon");
  const isXalans = uri.startsWith("xalan://");
  const last = uri.slice(uri.lastIndexOf("/") + 1);
  if (CLASS_NAME.test(last) || (isXalans && /^[A-Z]/.test(last))) return named(last, local, "both");
  const isPackage = PACKAGE_NAME.test(last) && (isXalans || /^javax?\./.test(last));
  if (!isPackage && !ANY_PACKAGE.test(uri)) return undefined;
  const dot = local.lastIndexOf(".");
  const className = dot < 0 ? undefined : `${isPackage ? `${last}.` : ""}${local.slice(0, dot)}`;
  return named(className, local.slice(dot + 1), "xalan");
}

function takes({ kind, parameters: { length }, isVariadic }: Member, arity: number | undefined): boolean {
  const count = kind === "method" ? length + 1 : length;
  return arity === undefined || arity === count || (isVariadic && arity >= count - 1);
}

/** For function-available(), by which a stylesheet also tells the processors apart. */
export function isJavaAvailable(
  name: QName,
  arity: number | undefined,
  statics: StaticContext,
  environment?: JavaEnvironment,
): boolean {
  const found = javaNameOf(name, statics);
  if (!found?.className || found.form === (statics.dialect.javaByPackage ? "saxon" : "xalan")) return false;
  if (!classNamed(found.className, environment)) return false;
  return membersNamed(found.className, found.member, environment).some((member) => takes(member, arity));
}
