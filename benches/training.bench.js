// A training step of Llama 3 70B on 1,024 GPUs: how soon a slider answers, and what timing each distinct transfer once saves.
import { predict, trainingStep } from "../dist/api.js";
import { launchChromium } from "../tests/support/chromium.js";
import { startSite } from "../tests/support/site.js";
import { heading, median, row, target } from "./report.js";

const MACHINE = { gpu: "h100", ranks: 1024 };
const JOB = { ...MACHINE, model: "llama-3-70b" };
const MOVES = 40;

/** Drags a chart's slider to and fro, and times each move until its step has been drawn. */
async function drag([axis, moves]) {
  const element = document.querySelector("allreduce-playground");
  await element.ready;
  const root = element.shadowRoot;
  const frame = () => new Promise(requestAnimationFrame);
  const frames = [await frame()];
  while (frames.length < 20) frames.push(await frame());
  const slider = root.querySelector(`[data-axis=${axis}] input`);
  const answers = [];
  slider.dispatchEvent(new Event("pointerdown"));
  for (let move = 0; move < moves; move++) {
    await frame();
    const [before, start] = [JSON.stringify(element.settings), performance.now()];
    slider.value = Number(slider.min) + (slider.max - slider.min) * Math.abs(1 - ((move / 5) % 2));
    slider.dispatchEvent(new Event("input"));
    if (JSON.stringify(element.settings) === before) continue;
    await element.updateComplete;
    const panel = root.querySelector(".training");
    if (panel.ariaBusy === "true")
      await new Promise((resolve) =>
        new MutationObserver(resolve).observe(panel, { attributeFilter: ["aria-busy"] }),
      );
    panel.getBoundingClientRect();
    answers.push(performance.now() - start);
  }
  return { answers, frames: frames.slice(1).map((time, index) => time - frames[index]) };
}

async function milliseconds(work) {
  const times = [];
  for (let turn = 0; turn < 5; turn++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

heading("From a move of a slider to its step on screen, beside a frame");
const [site, browser] = await Promise.all([startSite(), launchChromium()]);
for (const [parallel, axis] of [
  ["ddp", "bucket"],
  ["fsdp", "tokens"],
  ["hsdp:tensor=2", "ranks"],
]) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(`${site.origin}/#${new URLSearchParams({ ...JOB, parallel })}`);
  const { answers, frames } = await page.evaluate(drag, [axis, MOVES]);
  await page.close();
  const [ratio, slowest] = [median(answers) / median(frames), Math.max(...answers)];
  const figures = `${ratio.toFixed(1)} frames, the slowest ${slowest.toFixed(0)} ms`;
  row(
    `${parallel}, dragging ${axis}`,
    `${median(answers).toFixed(1)} ms`,
    target(figures, ratio <= 2, "2 frames"),
  );
}
await browser.close();
site.close();

heading("trainingStep, beside predicting every transfer separately");
for (const parallel of ["ddp", "fsdp"]) {
  const { transfers, calls } = await trainingStep({ ...JOB, parallel });
  const once = await milliseconds(() => trainingStep({ ...JOB, parallel }));
  const each = await milliseconds(async () => {
    for (const { collective, bytes } of transfers) await predict({ ...MACHINE, collective, bytes });
  });
  const name = `${parallel}: ${transfers.length} transfers, ${calls.length} distinct`;
  row(name, `${once.toFixed(1)} ms`, `${(each / once).toFixed(0)}× as fast`);
}
