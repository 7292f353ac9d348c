import { type Matcher, numbered } from "../../pipeline/routing-component.js";
import { compileWildcard } from "./wildcard-pattern.js";

const wildcardMatcher: Matcher = {
  name: "wildcard",
  javaClasses: ["org.apache.cocoon.matching.WildcardURIMatcher"],
  compile(pattern) {
    const match = compileWildcard(pattern);
    return ({ path }) => {
      const captures = match(path.startsWith("/") ? path.slice(1) : path);
      return captures && numbered(captures);
    };
  },
};

export const matchers: readonly Matcher[] = [wildcardMatcher];
