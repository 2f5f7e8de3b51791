// Prints the browser's figures beside Playwright's. Arguments pick some: node bench/browser.mjs click typing

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";
import { BUTTON, RESULT, SETTLE_CASES, serve } from "./pages.mjs";
import { BINARY, CHROME, pillion, playwright, scratch, VIEWPORT } from "./sides.mjs";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function isGreen({ png }) {
  const at = 4 * (RESULT.y * VIEWPORT.width + RESULT.x);
  return PNG.sync.read(png).data.readUIntBE(at, 3) === 0x00c800;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs both sides in turn, round after round, so that a change in the machine's load meets both alike. */
async function medians(rounds, [ours, theirs]) {
  const times = [[], []];
  for (let round = 0; round < rounds; round++) {
    times[0].push(await ours(round));
    times[1].push(await theirs(round));
  }
  return times.map(median);
}

async function compare(name, rounds, sides, target) {
  const [a, b] = await medians(rounds, sides);
  console.log(
    `${name}: ${a.toFixed(0)} ms, Playwright ${b.toFixed(0)} ms: ${(a / b).toFixed(2)}x (target ${target}x or less)`,
  );
}

async function onPages(page, measure) {
  const pages = [];
  for (const side of sides) pages.push(await side.open(`${site.url}/${page}`));
  await measure(pages);
  for (const open of pages) await open.close();
}

/** The CPU time, in seconds, that a process and its descendants have used. Linux only. */
function cpuSeconds(root) {
  const processes = fs.readdirSync("/proc").flatMap((pid) => {
    try {
      const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").pop().split(" ");
      return { pid: Number(pid), parent: Number(fields[1]), ticks: Number(fields[11]) + Number(fields[12]) };
    } catch {
      return [];
    }
  });
  const ticks = (pid) =>
    processes.reduce((sum, p) => sum + (p.pid === pid ? p.ticks : p.parent === pid ? ticks(p.pid) : 0), 0);
  return ticks(root) / 100;
}

const figures = {
  click: () =>
    onPages("table", async (pages) => {
      const shots = [];
      const step = (page, index) => () => timed(async () => (index === 0 ? shots : []).push(await page.click(BUTTON)));
      await compare("click to PNG", 60, pages.map(step), 0.7);
      assert.ok(
        shots.every((shot, n) => isGreen(shot) === (n % 2 === 0)),
        "a screenshot was stale",
      );
    }),

  async settle() {
    const lags = [];
    const stale = [0, 0];
    for (const name of Object.keys(SETTLE_CASES)) {
      await onPages(name, async ([ours, theirs]) => {
        if (!isGreen(await theirs.click(BUTTON).catch(() => theirs.look()))) stale[1]++;
        await theirs.close();
        const shot = await ours.click(BUTTON);
        lags.push({ name, lag: Date.now() - Number(shot.title) });
        if (!isGreen(shot)) stale[0]++;
      });
    }
    const worst = lags.toSorted((a, b) => b.lag - a.lag)[0];
    console.log(
      `lag after the page is ready: median ${median(lags.map(({ lag }) => lag))} ms (target 0.7x Playwright's click), worst ${worst.lag} ms, ${worst.name} (target 300);`,
      `stale: ${stale[0]} of ${lags.length}, Playwright without waiting ${stale[1]}`,
    );
  },

  async typing() {
    const text = "The quick brown fox jumps over the lazy dog, 1234. ".repeat(4).slice(0, 200);
    const type = (side, index) => async () => {
      const page = await side.open(`${site.url}/field`);
      await page.click(BUTTON);
      await sleep(500); // the page's opening is over, and so is the making of Pillion's next window
      const time = await timed(async () => assert.ok((await page.type(text)).title === text || index > 0));
      await page.close();
      return time;
    };
    await compare("200 characters, then PNG", 7, sides.map(type), 0.3);
  },

  async start() {
    const [url, out] = [`${site.url}/table`, scratch()];
    const run = (command, args, seen) => async () => {
      const env = { ...process.env, OPENAI_API_KEY: "sk-benchmark", OPENAI_BASE_URL: `${site.url}/v1` };
      let exited;
      const time = await timed(() => {
        const child = spawn(command, args, { env });
        exited = once(child, "exit");
        return Promise.race([seen(child), exited.then(() => assert.fail(`${command} took no screenshot`))]);
      });
      await exited;
      return time;
    };
    const shown = () => new Promise((resolve) => Object.assign(site, { onScreenshot: resolve }));
    const script = path.join(import.meta.dirname, "first-screenshot.mjs");
    await compare(
      "process start to first screenshot",
      9,
      [
        run(BINARY, ["run", "--url", url, "--out", out, "--chrome", CHROME, "Look."], shown),
        run(process.execPath, [script, CHROME, url], (child) => once(child.stdout, "data")),
      ],
      0.5,
    );
    fs.rmSync(out, { recursive: true });
  },

  async session() {
    const open = (side) => async () => {
      await sleep(500); // sessions arrive one by one, and the last one's closing is over
      let page;
      const time = await timed(async () => {
        page = await side.open(`${site.url}/table`);
        await page.look();
      });
      await page.close();
      return time;
    };
    await compare("new session to first screenshot", 15, sides.map(open), 0.7);
  },

  async throughput() {
    const [sessions, steps, rounds] = [20, 15, 5];
    const rate = async (side) => {
      const pages = [];
      while (pages.length < sessions) pages.push(await side.open(`${site.url}/table`));
      const work = async (page) => {
        for (let step = 0; step < steps; step++) await page.click(BUTTON);
      };
      const time = await timed(() => Promise.all(pages.map(work)));
      for (const page of pages) await page.close();
      return (1000 * sessions * steps) / time;
    };
    const [a, b] = await medians(
      rounds,
      sides.map((side) => () => rate(side)),
    );
    console.log(
      `20 sessions at once: ${a.toFixed(1)} steps a second, Playwright ${b.toFixed(1)}: ${(a / b).toFixed(2)}x (target 1.5x or more)`,
    );
  },

  async idle() {
    const page = await sides[0].open(`${site.url}/table`);
    await sleep(3000);
    const before = cpuSeconds(sides[0].pid);
    await sleep(10_000);
    console.log(
      `CPU while idle, with Chrome: ${((cpuSeconds(sides[0].pid) - before) * 10).toFixed(1)}% of a core (target under 2%)`,
    );
    await page.close();
  },
};

const site = await serve();
const sides = [await pillion(), await playwright()];
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(figures)) await figures[name]();
} finally {
  for (const side of sides) await side.close();
  site.close();
}
