// Whole commands, with their default settings, against a fresh app.
//   node bench/e2e/suite.mjs speed [ROUNDS [SUITE...]]   each suite's time beside the same flows in @playwright/test
//   node bench/e2e/suite.mjs steady [TIMES]              the shop's failures when its suite is repeated with a core kept busy

import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { BINARY, CHROME, scratch } from "../sides.mjs";

const ROOT = path.join(import.meta.dirname, "../..");
const [trial, count, ...chosen] = process.argv.slice(2);
const env = { ...process.env, SHOP_PASSWORD: crypto.randomUUID(), GITEA_PASSWORD: crypto.randomUUID(), OUT: scratch() };

const suites = {
  shop: { serve: ["bin/shop", "-addr", "127.0.0.1:0"], tests: "examples/shop" },
  customers: { serve: [process.execPath, "bench/e2e/customers.mjs"], tests: "bench/e2e/customers.test.yaml" },
  gitea: {
    serve: ["examples/gitea/with-gitea", "sh", "-c", "echo $PILLION_URL >&2; read -r _"],
    tests: "bench/e2e/gitea.test.yaml",
  },
};

async function withApp(name, use) {
  const [command, ...args] = suites[name].serve;
  const app = spawn(command, args, { env, cwd: ROOT });
  try {
    env.APP_URL = await new Promise((resolve, reject) => {
      app.on("exit", () => reject(new Error(`${name} ended`)));
      app.stderr.on("data", (data) => {
        const [address] = /http:\S+/.exec(data) ?? [];
        if (address) resolve(address);
        else process.stderr.write(data);
      });
    });
    await use(name);
  } finally {
    app.stdin.end();
    app.kill();
  }
}

function timed(command, args) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { env, cwd: ROOT, maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${command} exited with ${status}:\n${stdout}${String(stderr).slice(-2000)}`);
  return (performance.now() - began) / 1000;
}

function pillion(name, option) {
  const where = [`--url=${env.APP_URL}`, `--out=${env.OUT}`, `--chrome=${CHROME}`];
  return timed(BINARY, ["test", suites[name].tests, "--mode=replay", ...where, option]);
}

function playwright(name, option) {
  const cli = "bench/node_modules/@playwright/test/cli.js";
  return timed(process.execPath, [cli, "test", `${name}.spec`, "--config=bench/e2e", option]);
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function speed(name) {
  for (const workers of [1, 2]) {
    const [ours, theirs] = [[], []];
    for (let round = 0; round < Number(count ?? 5); round++) {
      ours.push(pillion(name, `--workers=${workers}`));
      theirs.push(playwright(name, `--workers=${workers}`));
    }
    const [a, b] = [median(ours), median(theirs)];
    const times = `pillion ${a.toFixed(2)} s, playwright ${b.toFixed(2)} s`;
    console.log(`${name}, ${workers} at once: ${times}, ratio ${(a / b).toFixed(2)}`);
  }
}

async function steady(name) {
  const times = Number(count ?? 200);
  const busy = new Worker("for (;;);", { eval: true });
  try {
    const took = pillion(name, `--repeat=${times}`);
    const { tests } = JSON.parse(fs.readFileSync(path.join(env.OUT, "report.json"), "utf8"));
    const failures = tests.filter(({ status }) => status !== "passed").length;
    console.log(`${times} runs of the suite (${tests.length} tests) in ${took.toFixed(0)} s: ${failures} failures`);
  } finally {
    await busy.terminate();
  }
}

if (trial === "steady") await withApp("shop", steady);
else for (const name of chosen.length > 0 ? chosen : Object.keys(suites)) await withApp(name, speed);
console.log(`load ${os.loadavg()[0].toFixed(1)} on ${os.availableParallelism()} cores`);
fs.rmSync(env.OUT, { recursive: true }); // after a failure its traces stay
