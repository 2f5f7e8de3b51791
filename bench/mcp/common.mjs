// What the MCP trials share: a fresh shop, and the official TypeScript client.

import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const BIN = path.join(import.meta.dirname, "../../bin");
export const PILLION = path.join(BIN, "pillion");
export const PASSWORD = "kiln-door-4711";

const folders = [];
process.on("exit", () => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

export function scratch() {
  folders.push(fs.mkdtempSync(path.join(os.tmpdir(), "pillion-mcp-")));
  return folders.at(-1);
}

/** Starts a server, and returns it once it has printed its address. */
export async function listening(command, args, env) {
  const child = spawn(command, args, { env: { ...process.env, ...env } });
  process.on("exit", () => child.kill());
  const url = await new Promise((resolve, reject) => {
    child.on("exit", () => reject(new Error(`${command} ended`)));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(data) ?? [];
        if (address) resolve(address);
      });
    }
  });
  return { url, stop: () => child.kill() };
}

export const startShop = () => listening(path.join(BIN, "shop"), ["-addr", "127.0.0.1:0"], { SHOP_PASSWORD: PASSWORD });

export async function connect(transport) {
  const client = new Client({ name: "pillion-bench", version: "1" });
  await client.connect(transport);
  return client;
}

export const overStdio = (command, args, cwd) =>
  connect(new StdioClientTransport({ command, args, cwd, env: process.env, stderr: "ignore" }));

export const textOf = (result) => result.content.map((part) => part.text ?? "").join("");

export const script = (name, file) => path.join(import.meta.dirname, "node_modules", name, file);
