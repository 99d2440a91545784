import assert from "node:assert/strict";
import { test } from "node:test";
import { source } from "../support/source.js";

const { mark } = await source("www/lessons/reply.ts");
const { english } = await source("www/core/msg.ts");

/** Replies are separated by bars. */
function holds(answer, unit, verdicts) {
  const exercise = { answer, unit, tolerance: unit ? 0.01 : 0 };
  for (const [verdict, replies] of Object.entries(verdicts))
    for (const reply of replies.split("|")) assert.equal(mark(exercise, reply).verdict, verdict, reply);
}

test("a time is read with either decimal mark, in any unit and in scientific notation", () => {
  holds(20.01, "ms", {
    right:
      "20.01|20,01|20|20.|20.010| 20,01 MS |20ms.|≈ 20 ms|t = 20 msec|about 20 milliseconds|0,020 s|20010 µs|20010μs|20 010 US|2.001e1|2,001E+1|2×10^-2 s|2·10⁻² s|２０",
    wrong: "2,0|0,020|0.020|2,00|200,1|2001|20 s|20 us|-20|−20|1,500|1e999|0",
    unclear: "|ms|2 0|2,0,0|20,010|20 kB|20 or 30|20-30|20 ms, or not|0x14|40/2|Infinity|20..01|20%",
  });
  holds(0.465, "ms", { right: "0,465|,465|.465|465 us", wrong: "465|4,65" });
});

test("a size is read in decimal or binary units, and a mark that may part thousands is asked about", () => {
  holds(143.7, "kB", {
    right: "143,7|144 KB|143.7kb|140.3 KiB|140 kib|0.1437 MB|143,700 bytes|143.700 B|143 700 B per rank",
    wrong: "140|140 kB|143.7 KiB|143700|1,437|14,37",
    unclear: "143,700|143.7 kbit|143.7 ms",
  });
  holds(1234, "kB", {
    right: "1 234|1'234|1,234.0|1.234,0|1.234 MB",
    wrong: "1.2340|12,34",
    unclear: "1,234|1.234",
  });
  assert.match(
    english(mark({ answer: 1234, unit: "kB", tolerance: 0.01 }, "1,234").text),
    /Write 1234 or 1\.234\./,
  );
});

test("a whole number is read with any mark between its thousands", () => {
  holds(222200, "", {
    right: "222200|222,200|222.200|222\u202f200|2,22,200|222200.0|222200,00|2.222e5",
    wrong: "222201|2222,00|22,2200|222.2",
    unclear: "22 22 00|2,2,2,200|222200 ms",
  });
});
