export type Comparison = "eq" | "ne" | "lt" | "le" | "gt" | "ge";
export type Arithmetic = "+" | "-" | "*" | "div" | "idiv" | "mod";
