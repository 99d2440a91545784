import { main, must } from "./lib/shell.js";

await main(async () => {
  const env = { ...process.env, WRITE_TYPES: "1" };
  must("cargo", ["test", "--locked", "--features", "typescript", "--test", "typescript"], { env });
});
