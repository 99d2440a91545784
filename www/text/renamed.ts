/**
 * The keys of version 1 translation files whose templates read differently today. If holes have moved,
 * `holes` has what stands for each old one: `["", "{0}"]` drops `{0}` and turns `{1}` into `{0}`.
 */
export const RENAMED: [old: string, template: string, holes?: string[]][] = [
  ["marks n messages that slow each other.{0}", "marks n messages that slow each other.", [""]],
  ["Not correct. {0}", "Not correct.", [""]],
];
