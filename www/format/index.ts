// Shared by the page and the command.
export * from "./findings.js";
export * from "./formulas.js";
export * from "./models.js";
export * from "./numbers.js";
