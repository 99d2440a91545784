import { attempt, onPath, printed } from "./shell.js";

/**
 * Installs Debian packages, as root or where sudo asks for no password. Those that this system does not offer are left out.
 * @param {string[]} packages
 */
export function installFromDebian(packages) {
  if (packages.length === 0 || !onPath(["apt-get"])) return;
  const prefix = process.getuid?.() === 0 ? [] : ["sudo", "-n"];
  /** @param {string[]} args */
  const apt = (args) => {
    const [program = "", ...rest] = [
      ...prefix,
      "env",
      "DEBIAN_FRONTEND=noninteractive",
      "apt-get",
      "-qq",
      // Another install may be under way.
      "-oDPkg::Lock::Timeout=300",
      ...args,
    ];
    return attempt(program, rest);
  };
  apt(["update"]);
  const records = printed("apt-cache", ["show", "--no-all-versions", ...packages]).split("\n");
  const offered = packages.filter((name) => records.includes(`Package: ${name}`));
  apt(["install", "-y", "--no-install-recommends", "--no-upgrade", ...offered]);
}
