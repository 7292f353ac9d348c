import type { Action } from "../../pipeline/routing-component.js";

export const actions: readonly Action[] = [];
