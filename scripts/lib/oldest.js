/** The oldest browsers that the page works in. The bundler writes for them, and tests/node/oldest.test.js checks the rest. */
export const OLDEST = { safari: "16.4", ios: "16.4", chrome: "117", firefox: "126" };

/** The same for esbuild, which then flattens nested CSS and adds prefixes. */
export const TARGETS = Object.entries(OLDEST).map(([browser, version]) => browser + version);
