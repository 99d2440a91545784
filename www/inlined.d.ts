// Texts that the bundler puts in.
declare module "inlined:*" {
  const text: string;
  export default text;
}

declare module "*.css" {
  const text: string;
  export default text;
}
