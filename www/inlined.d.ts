// Texts that the bundler puts in.
declare module "inlined:*" {
  const text: string;
  export default text;
}

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.md" {
  const text: string;
  export default text;
}

// See scripts/lib/parts.js.
declare module "inlined:parts" {
  export const digest: string;
  export const moduleAddress: string;
  export const importers: Record<string, () => Promise<unknown>>;
}

declare module "*.py" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}

// See scripts/lib/python.js.
declare module "inlined:python" {
  /** Each runs a script, which registers a piece of Python's image under `key`. */
  export const scripts: { key: string; file: string; run(): Promise<unknown> }[];
  /** Whether this script is inside its page, with no folder to load others from. */
  export const isAlone: boolean;
}
