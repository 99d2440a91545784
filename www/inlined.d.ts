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
