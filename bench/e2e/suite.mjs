// The example suite, as whole commands against a fresh shop.
//   node bench/e2e/suite.mjs speed [ROUNDS]   its time beside the same flows in @playwright/test with tracing on
//   node bench/e2e/suite.mjs steady [TIMES]   its failures when it is repeated with a core kept busy

import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { BINARY, CHROME, scratch } from "../sides.mjs";

const ROOT = path.join(import.meta.dirname, "../..");
const [trial, count] = process.argv.slice(2);
const env = { ...process.env, SHOP_PASSWORD: crypto.randomUUID(), OUT: scratch() };

const shop = spawn(path.join(ROOT, "bin/shop"), ["-addr", "127.0.0.1:0"], { env });
env.SHOP_URL = await new Promise((resolve, reject) => {
  shop.on("exit", () => reject(new Error("the shop ended")));
  shop.stderr.on("data", (data) => resolve(/http:\S+/.exec(data)[0]));
});

function timed(command, args) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { env, cwd: ROOT, maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${command} exited with ${status}:\n${stdout}${String(stderr).slice(-2000)}`);
  return (performance.now() - began) / 1000;
}

const pillion = (...more) =>
  timed(BINARY, [
    "test",
    "examples/shop",
    "--mode=replay",
    `--url=${env.SHOP_URL}`,
    `--out=${env.OUT}`,
    `--chrome=${CHROME}`,
    ...more,
  ]);
const playwright = (...more) =>
  timed(process.execPath, ["bench/node_modules/@playwright/test/cli.js", "test", "--config=bench/e2e", ...more]);
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function speed(rounds) {
  for (const workers of [1, 2]) {
    const [ours, theirs] = [[], []];
    for (let round = 0; round <= rounds; round++) {
      ours.push(pillion(`--workers=${workers}`));
      theirs.push(playwright(`--workers=${workers}`));
    }
    const [a, b] = [median(ours.slice(1)), median(theirs.slice(1))]; // the first round fills caches
    console.log(
      `${workers} at once: pillion ${a.toFixed(2)} s, playwright ${b.toFixed(2)} s, ratio ${(a / b).toFixed(2)}`,
    );
  }
}

async function steady(times) {
  const busy = new Worker("for (;;);", { eval: true });
  try {
    const took = pillion(`--repeat=${times}`);
    const { tests } = JSON.parse(fs.readFileSync(path.join(env.OUT, "report.json"), "utf8"));
    const failures = tests.filter(({ status }) => status !== "passed").length;
    console.log(`${times} runs of the suite (${tests.length} tests) in ${took.toFixed(0)} s: ${failures} failures`);
  } finally {
    await busy.terminate();
  }
}

try {
  await (trial === "steady" ? steady(Number(count ?? 200)) : speed(Number(count ?? 5)));
  console.log(`load ${os.loadavg()[0].toFixed(1)} on ${os.availableParallelism()} cores`);
  fs.rmSync(env.OUT, { recursive: true }); // after a failure its traces stay
} finally {
  shop.kill();
}
