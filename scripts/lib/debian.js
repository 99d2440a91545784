import { attempt, onPath } from "./shell.js";

/**
 * Installs Debian packages, as root or where sudo asks for no password.
 * @param {string[]} packages
 */
export function installFromDebian(packages) {
  if (!onPath(["apt-get"])) return;
  const prefix = process.getuid?.() === 0 ? [] : ["sudo", "-n"];
  /** @param {string[]} args */
  const apt = (args) => {
    const [program = "", ...rest] = [
      ...prefix,
      "env",
      "DEBIAN_FRONTEND=noninteractive",
      "apt-get",
      "-qq",
      ...args,
    ];
    return attempt(program, rest);
  };
  apt(["update"]);
  apt(["install", "-y", "--no-install-recommends", "--no-upgrade", ...packages]);
}
