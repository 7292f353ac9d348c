import type { Matcher } from "../../pipeline/routing-component.js";
import { mountTableMatcher } from "./mount-table.js";
import { patternMatchers } from "./patterns.js";
import { presenceMatchers } from "./presence.js";

export const matchers: readonly Matcher[] = [...patternMatchers, ...presenceMatchers, mountTableMatcher];
