import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "../support/source.js";

const { backstop } = await source("www/tools/backstop.ts");

test("only a program's own work counts towards stopping it, and that is no verdict", (t) => {
  let user = 0;
  t.mock.timers.enable({ apis: ["setInterval"] });
  t.mock.method(process, "cpuUsage", () => ({ user, system: 0 }));
  const pass = (seconds, share) => {
    for (let second = 0; second < seconds; second++) {
      user += share * 1e6;
      t.mock.timers.tick(1000);
    }
  };
  const codes = [];
  const callOff = backstop(({ code }) => codes.push(code));
  pass(400, 1 / 8);
  assert.deepEqual(codes, []);
  pass(10, 1);
  assert.deepEqual(codes, ["timeout"]);
  callOff();
});
