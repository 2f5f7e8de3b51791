// Pillion and Playwright behind one interface. Pillion is driven through its HTTP API, so its times include
// the round trip and the trace. Playwright runs in this process.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";

export const BINARY = path.join(import.meta.dirname, "../bin/pillion");
export const CHROME = execFileSync("which", [process.env.PILLION_CHROME || "chromium-headless-shell"])
  .toString()
  .trim();
export const VIEWPORT = { width: 1280, height: 800 };

export const scratch = () => fs.mkdtempSync(path.join(os.tmpdir(), "pillion-bench-"));

export async function pillion() {
  const [out, token] = [scratch(), crypto.randomUUID()];
  const child = spawn(
    BINARY,
    ["serve", "--addr", "127.0.0.1:0", "--out", out, "--chrome", CHROME, "--max-sessions", "30"],
    {
      env: { ...process.env, PILLION_TOKEN: token },
    },
  );
  const base = await new Promise((resolve, reject) => {
    child.on("exit", () => reject(new Error("pillion serve ended")));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(data) ?? [];
        if (address) resolve(address);
      });
    }
  });
  const call = async (method, route, body) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`${base}/v1/sessions${route}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return text && JSON.parse(text);
  };
  return {
    pid: child.pid,
    async open(url) {
      const { id } = await call("POST", "", { url });
      const act = async (action) => {
        const { screenshot, title, error } = await call("POST", `/${id}/actions`, { actions: [action] });
        if (error) throw new Error(error.message);
        return { png: Buffer.from(screenshot.slice(screenshot.indexOf(",")), "base64"), title };
      };
      return {
        look: () => act({ type: "screenshot" }),
        click: (at) => act({ type: "click", ...at }),
        type: (text) => act({ type: "type", text }),
        close: () => call("DELETE", `/${id}`),
      };
    },
    async close() {
      child.kill();
      await once(child, "exit");
      fs.rmSync(out, { recursive: true });
    },
  };
}

export async function playwright() {
  const browser = await chromium.launch({ executablePath: CHROME });
  return {
    async open(url) {
      const context = await browser.newContext({ viewport: VIEWPORT });
      const page = await context.newPage();
      await page.goto(url);
      const look = async () => ({ png: await page.screenshot() });
      return {
        look,
        click: ({ x, y }) => page.mouse.click(x, y).then(look),
        type: (text) => page.keyboard.type(text).then(look),
        close: () => context.close(),
      };
    },
    close: () => browser.close(),
  };
}
