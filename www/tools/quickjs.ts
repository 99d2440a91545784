// QuickJS's wasm, in a script of its own that only programs and challenges load.
export { default } from "inlined:quickjs-wasm";
