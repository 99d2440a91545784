// Finds what the oldest browsers lack, by MDN's compatibility data. Each feature goes by MDN's name for it.
import { createRequire } from "node:module";
import binaryen from "binaryen";
import { parse, walk } from "css-tree";
import { SyntaxKind } from "typescript/ast";
import { API } from "typescript/sync";
import { OLDEST } from "../../scripts/lib/oldest.js";

const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

const dataOf = (feature) =>
  feature.split(".").reduce((data, key) => (data && Object.hasOwn(data, key) ? data[key] : undefined), mdn);

const membersOf = (feature) => Object.keys(dataOf(feature)).filter((key) => key !== "__compat");

const order = (version) => {
  const [major, minor = 0] = String(version).replace("≤", "").split(".");
  return major * 100 + Number(minor);
};

/** Whether one of the oldest browsers has the feature under none of these prefixes. */
function isTooNew(feature, prefixes = [""]) {
  const support = dataOf(feature)?.__compat?.support;
  const has = ([browser, oldest]) =>
    [support[browser === "ios" ? "safari_ios" : browser]]
      .flat()
      .some(
        ({ version_added, version_removed, prefix = "", alternative_name, flags }) =>
          version_added &&
          order(version_added) <= order(oldest) &&
          !(order(version_removed) <= order(oldest)) &&
          prefixes.includes(prefix) &&
          !alternative_name &&
          !flags,
      );
  return Boolean(support) && !Object.entries(OLDEST).every(has);
}

const typesNamed = (name, within = "css.types") =>
  [within, ...membersOf(within).map((type) => `${within}.${type}`)].map((type) => `${type}.${name}`);

/** The features of a style sheet that are too new. */
export function newInCss(css) {
  const found = [];
  walk(parse(css, { parseCustomProperty: true }), function (node) {
    const uses = (feature, prefixes) => isTooNew(feature, prefixes) && found.push(feature);
    const { type, name, property, unit } = node;
    if (type === "Declaration") {
      const beside = this.block?.children.toArray().map((each) => each.property) ?? [];
      const prefixes = ["", "-webkit-", "-moz-"].filter((prefix) => beside.includes(prefix + property));
      uses(`css.properties.${property}`, ["", ...prefixes]);
    }
    if (type === "Identifier" && this.declaration && !this.function) {
      const feature = `css.properties.${this.declaration.property}`;
      if (!isTooNew(feature)) uses(`${feature}.${name}`);
    }
    if (type === "Identifier" && name === "from" && this.function)
      uses(`css.types.color.${this.function.name}.relative_syntax`);
    if (type === "Function") for (const feature of typesNamed(name)) uses(feature);
    if (type === "Dimension") uses(`css.types.length.${unit}`);
    if (type === "PseudoClassSelector" || type === "PseudoElementSelector") uses(`css.selectors.${name}`);
    if (type === "NestingSelector" || (type === "Rule" && this.rule)) uses("css.selectors.nesting");
    if (type === "Atrule") uses(`css.at-rules.${name}`);
    if (type === "Feature") uses(`css.at-rules.${node.kind}.${name}`);
    if (type === "FeatureFunction") uses("css.at-rules.container.style_queries_for_custom_properties");
  });
  return found;
}

/** The elements and attributes in HTML, or in the templates of a source file, that are too new. */
export function newInMarkup(text) {
  const tags = text.replace(/=>/g, "").matchAll(/<([a-z]+)\b([^<>]*)>/g);
  return [...tags]
    .flatMap(([, tag, rest]) => [
      `html.elements.${tag}`,
      ...[...rest.replace(/"[^"]*"|\$\{[^}]*\}/g, "").matchAll(/\s([@?]?)([a-z]+)/g)].flatMap(
        ([, sign, name]) =>
          sign === "@"
            ? ["Element", "HTMLElement"].map((owner) => `api.${owner}.${name}_event`)
            : [`html.elements.${tag}.${name}`, `html.global_attributes.${name}`],
      ),
    ])
    .filter((feature) => isTooNew(feature));
}

const SPACES = {
  "": ["api", "javascript.builtins"],
  Intl: ["javascript.builtins.Intl"],
  WebAssembly: ["webassembly.api"],
};

/** The built-in globals and the members of older ones. A global has no owner, and a static member's is `typeof URL`. */
const APIS = Object.entries(SPACES).flatMap(([space, families]) =>
  families.flatMap((family) =>
    membersOf(family).flatMap((name) => {
      const feature = `${family}.${name}`;
      const members = (isTooNew(feature) ? [] : membersOf(feature)).map((key) => ({
        owner: key.endsWith("_static") ? `typeof ${name}` : name,
        name: key.replace(/_static$/, ""),
        feature: `${feature}.${key}`,
      }));
      return [{ owner: space, name: name.replace(/_static$/, ""), feature }, ...members];
    }),
  ),
);
const NEW_APIS = APIS.filter(({ feature }) => isTooNew(feature));
const OLD_NAMES = new Set(APIS.filter(({ feature }) => !isTooNew(feature)).map(({ name }) => name));

/** The features that are too new in those files of a TypeScript project that are `chosen`, as `[file, feature]`. */
export function newInTypeScript(config, chosen) {
  const compiler = new API();
  try {
    const [{ program, checker }] = compiler.createSnapshot({ openProjects: [config] }).getProjects();
    return program
      .getSourceFileNames()
      .filter(chosen)
      .flatMap((file) => {
        const nodes = suspectsIn(program.getSourceFile(file));
        const symbols = nodes.length > 0 ? checker.getSymbolAtLocation(nodes) : [];
        return nodes
          .filter((_, at) => symbols[at]?.declarations.some(({ path }) => /\/lib\.[\w.]+\.d\.ts$/.test(path)))
          .flatMap((node) => featuresAt(checker, node).map((feature) => [file, feature]));
      });
  } finally {
    compiler.close();
  }
}

const isGlobal = ({ owner }) => owner === "" || owner === "Window";
const isMember = (node) =>
  node.parent.kind === SyntaxKind.PropertyAccessExpression && node.parent.name === node;
const [NAMES, GLOBALS] = [NEW_APIS, NEW_APIS.filter(isGlobal)].map(
  (apis) => new Set(apis.map(({ name }) => name)),
);

/** Asking for a type is slow, so the names are looked at first. */
function suspectsIn(node, found = []) {
  if (node.kind === SyntaxKind.Identifier && (isMember(node) ? NAMES : GLOBALS).has(node.text))
    found.push(node);
  if (node.kind !== SyntaxKind.TypeReference) node.forEachChild((child) => void suspectsIn(child, found));
  return found;
}

function featuresAt(checker, node) {
  const owners = isMember(node) ? ownersOf(checker, node.parent.expression) : ["Window"];
  return NEW_APIS.filter(
    (api) => api.name === node.text && owners.includes(isGlobal(api) ? "Window" : api.owner),
  ).map(({ feature }) => feature);
}

/** MDN's names for the interfaces that an expression has. It lists a mixin's members under each that includes it. */
function ownersOf(checker, expression) {
  const namesOf = (type) => {
    if (type.isUnionType() || type.isIntersectionType()) return type.getTypes().flatMap(namesOf);
    const own = type.isTypeReference() ? type.getTarget() : type;
    const bases = own.isClassOrInterface() ? (own.getBaseTypes() ?? []) : [];
    return [own.getSymbol()?.name ?? [], ...bases.flatMap(namesOf)].flat();
  };
  return namesOf(checker.getApparentType(checker.getTypeAtLocation(expression)))
    .map((name) =>
      name.replace(/^Readonly|Constructor$|(?<=Iterator)Object$/, "").replace("globalThis", "Window"),
    )
    .flatMap((name) => (/\dArray$/.test(name) ? [name, "TypedArray"] : name))
    .concat(expression.text ? [expression.text, `typeof ${expression.text}`] : []);
}

/**
 * What looks too new in JavaScript without types: a global, a static member, or a method with a name of several
 * words that nothing older has, and that the script does not define.
 */
export function newInScript(code) {
  const uses = new Set(
    code
      .match(/(?<![\w$.])(new [A-Z]\w+(\.\w+)?|[A-Z]\w+\.\w+|[a-z]+[A-Z]\w+(?=\())|\.[a-z]+[A-Z]\w*(?=\()/g)
      ?.flatMap((use) => [use.replace("new ", ""), /\w*(?=\.|$)/.exec(use)[0]]),
  );
  const defines = (method) => new RegExp(`[{};\\s]${method}\\([^()]*\\)\\s*\\{`).test(code);
  return NEW_APIS.filter((api) =>
    isGlobal(api)
      ? uses.has(api.name)
      : uses.has(`${api.owner.replace("typeof ", "")}.${api.name}`) ||
        (uses.has(`.${api.name}`) && !OLD_NAMES.has(api.name) && !defines(api.name)),
  ).map(({ feature }) => feature);
}

/** Binaryen's names for wasm's extensions, with MDN's. */
const WASM_FEATURES = {
  MutableGlobals: "api.Global",
  NontrappingFPToInt: "non-trapping-float-to-int-conversions",
  SIMD128: "fixed-width-SIMD",
  BulkMemory: "bulk-memory-operations",
  BulkMemoryOpt: "bulk-memory-operations",
  SignExt: "sign-extension-operations",
  ExceptionHandling: "exception-handling",
  ReferenceTypes: "reference-types",
  CallIndirectOverlong: "reference-types",
  Multivalue: "multi-value",
  TailCall: "tail-calls",
  ExtendedConst: "extended-constant-expressions",
  GC: "garbage-collection",
};

/** Whether a wasm module is valid with only the extensions that the oldest browsers have. Binaryen prints why not. */
export function isOldWasm(bytes) {
  const features = Object.entries(WASM_FEATURES)
    .filter(([, feature]) => !isTooNew(`webassembly.${feature}`))
    .reduce((all, [name]) => all | binaryen.Features[name], 0);
  const module = binaryen.readBinary(bytes, features);
  module.setFeatures(features);
  const isValid = Boolean(module.validate());
  module.dispose();
  return isValid;
}
