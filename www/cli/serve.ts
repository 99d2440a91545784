import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { AllreduceError } from "../core/errors.js";
import { print } from "./output.js";

const USUAL_PORT = 8080;

/** Serves the folder that this command lives in, to this machine only. */
export async function serve({ port = process.env.PORT }: Record<string, string | undefined>): Promise<void> {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 2 ** 16)) {
    throw AllreduceError.at(
      "invalid-value",
      "port",
      `${JSON.stringify(port)} is not a whole number from 0 to 65535.`,
    );
  }
  const server = createServer(sirv(fileURLToPath(new URL(".", import.meta.url)), { dev: true }));
  const listen = (number: number): Promise<unknown> => once(server.listen(number, "127.0.0.1"), "listening");
  await listen(Number(port ?? USUAL_PORT)).catch(({ code }: NodeJS.ErrnoException) => {
    if (port === undefined) return listen(0);
    throw AllreduceError.at("conflict", "port", `${port} cannot be used (${code}). Choose another.`);
  });
  try {
    await print(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  } catch (error) {
    server.close();
    throw error;
  }
}
