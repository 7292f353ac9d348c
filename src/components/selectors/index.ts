import type { Selector } from "../../pipeline/routing-component.js";

export const selectors: readonly Selector[] = [];
