// Tries Pillion against other people's MCP code: its server with the official TypeScript client over HTTP,
// and its client with three servers from npm. compare.mjs uses the same client on stdio.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { connect, listening, PILLION, scratch, script, startShop, textOf } from "./common.mjs";

/** A model behind Chat Completions. It leaves a request unanswered if reply returns nothing. */
async function model(reply) {
  const server = http.createServer(async (request, response) => {
    const message = reply(await json(request), response);
    if (message) response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, OPENAI_API_KEY: "" };
}

const CHAT = ["--vendor", "chat", "--model", "scripted"];

async function ourServer() {
  const [left, token] = [new AbortController(), crypto.randomUUID()];
  const silent = await model((_, response) => void response.on("close", () => left.abort()));
  const shop = await startShop();
  const flags = ["--addr", "127.0.0.1:0", "--out", scratch(), "--url", shop.url, ...CHAT];
  const sidecar = await listening(PILLION, ["serve", ...flags], { ...silent, PILLION_TOKEN: token });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const client = await connect(new StreamableHTTPClientTransport(new URL(`${sidecar.url}/mcp`), { requestInit }));

  const [, session] = /session: (\S+)/.exec(textOf(await client.callTool({ name: "open", arguments: {} })));
  const use = (name, args, options) => client.callTool({ name, arguments: { session, ...args } }, undefined, options);
  assert.match(textOf(await use("steps", { steps: "- expect: Welcome back" })), /1 passed/);
  assert.equal((await use("screenshot")).content[1].mimeType, "image/png");

  const cancel = new AbortController();
  await assert.rejects(use("run_task", { task: "Wait" }, { signal: cancel.signal, onprogress: () => cancel.abort() }));
  if (!left.signal.aborted) await once(left.signal, "abort");
  await client.close();
  sidecar.stop();
  shop.stop();
  console.log("The TypeScript client ran steps, got a picture and progress, and cancelled a task.");
}

async function ourClient() {
  const folder = fs.realpathSync(scratch());
  const server = (name, ...args) => ({
    command: [process.execPath, script(`@modelcontextprotocol/${name}`, "dist/index.js"), ...args],
  });
  const mcp = {
    files: server("server-filesystem", folder),
    memory: { ...server("server-memory"), env: { MEMORY_FILE_PATH: path.join(folder, "memory.jsonl") } },
    everything: server("server-everything"),
  };
  fs.writeFileSync(path.join(folder, "pillion.yaml"), JSON.stringify({ mcp }));
  fs.writeFileSync(path.join(folder, "note.txt"), "Blue mugs only.");
  const calls = [
    ["read_text_file", { path: path.join(folder, "note.txt") }, /Blue mugs only/],
    [
      "create_entities",
      { entities: [{ name: "Ada", entityType: "customer", observations: ["likes mugs"] }] },
      /likes mugs/,
    ],
    ["get-sum", { a: 19, b: 23 }, /42/],
    ["get-tiny-image", {}, /image/i],
  ];
  const requests = [];
  const scripted = await model((request) => {
    const tool_calls = calls.map(([name, args]) => ({ function: { name, arguments: JSON.stringify(args) } }));
    return requests.push(request) === 1 ? { tool_calls } : { content: "Done." };
  });
  const shop = await startShop();
  const env = { ...process.env, ...scripted };
  const { stderr } = await promisify(execFile)(PILLION, ["run", "--url", shop.url, ...CHAT, "Use the tools"], {
    cwd: folder,
    env,
  });
  shop.stop();
  const results = requests[1].messages.filter(({ role }) => role === "tool");
  for (const [i, [, , expected]] of calls.entries()) assert.match(results[i].content, expected);
  assert.doesNotMatch(stderr, /is skipped/);
  console.log(
    `Three servers offered ${requests[0].tools.length - 2} tools, none was skipped, and ${calls.length} calls worked.`,
  );
}

await ourServer();
await ourClient();
