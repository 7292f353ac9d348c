import type { ComponentTable } from "../table.js";

export const flowComponents: ComponentTable = {};
