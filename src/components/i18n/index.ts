import type { ComponentTable } from "../table.js";

export const i18nComponents: ComponentTable = {};
