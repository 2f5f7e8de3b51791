// Counts the calls and the bytes of answers that five flows on the shop take through Pillion's MCP server and Playwright's.
//   node bench/mcp/compare.mjs [--show]
//
// A script plays the agent, in the same way on both sides. It makes one call for each click and each form, and points only
// by refs that an answer has given it. It reads the page only when it needs a ref or a fact that it has not been told.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { overStdio, PASSWORD, PILLION, scratch, script, startShop, textOf } from "./common.mjs";

const CHROME = execFileSync("which", [process.env.PILLION_CHROME || "chromium-headless-shell"], {
  encoding: "utf8",
}).trim();
const SHOW = process.argv.includes("--show");
/** How often an agent reads a page again that does not yet show what it expects. */
const MAX_READS = 5;
/** A model takes at least this long to ask again, and the page goes on meanwhile. */
const TURN_MS = 500;

async function signIn(agent, password = PASSWORD) {
  await agent.fill({ Email: "ada@example.test", Password: password });
  await agent.click("Sign in");
}

const FLOWS = {
  async "Sign in and out"(agent) {
    await signIn(agent, "not the password");
    await agent.see("Wrong email or password");
    await signIn(agent);
    await agent.click("Sign out");
    await agent.see("Welcome back");
  },
  async Search(agent) {
    await signIn(agent);
    await agent.fill({ Search: "spoon" });
    await agent.see("Nothing matches your search");
  },
  async "Change the cart"(agent) {
    await signIn(agent);
    await agent.click("Add to cart", "Moss bowl");
    await agent.click("Add to cart", "Rust mug");
    await agent.click("Cart");
    await agent.see("$42.00");
    await agent.click("Remove", "Rust mug");
    await agent.see("Cart 1");
  },
  async "Check out"(agent) {
    await signIn(agent);
    await agent.click("Add to cart", "Blue bowl");
    await agent.click("Cart");
    await agent.click("Go to checkout");
    const day = new Date(Date.now() + 7 * 24 * 3600_000).toISOString().slice(0, 10);
    await agent.fill({ Address: "1 Kiln Street", "Delivery date": day });
    await agent.click("Place order");
    await agent.accept();
    await agent.see("Order confirmed");
  },
  async "Find an order"(agent) {
    await signIn(agent);
    await agent.click("Orders");
    await agent.see("1 Kiln Street");
  },
};

class Agent {
  calls = 0;
  bytes = 0;
  /** The page as the answers so far have told it. */
  page = "";

  constructor(client, folder) {
    Object.assign(this, { client, folder });
  }

  count(label, text) {
    this.calls++;
    this.bytes += Buffer.byteLength(text);
    if (SHOW) console.log(`>>> ${label}\n${text}`);
    return text;
  }

  async call(name, args) {
    const result = await this.client.callTool({ name, arguments: args });
    if (result.isError) throw new Error(`${name}: ${textOf(result)}`);
    this.hear(this.count(`${name} ${JSON.stringify(args)}`, textOf(result)));
  }

  async need(what, find) {
    for (let reads = 0; reads < MAX_READS && !find(); reads++) {
      if (reads > 0) await sleep(TURN_MS);
      await this.read();
    }
    if (!find()) throw new Error(`${what} is not in:\n${this.page}`);
    return find();
  }

  see = (text) => this.need(text, () => this.page.includes(text));

  /** The ref of the first control with a name, after some text. */
  ref(name, after = "") {
    const control = new RegExp(`(?:button|link|textbox|searchbox) "${name}[^\\n]*?\\[(?:ref=)?(\\w*e\\d+)\\]`);
    return this.need(
      name,
      () => this.page.includes(after) && control.exec(this.page.slice(this.page.indexOf(after)))?.[1],
    );
  }
}

class OnPillion extends Agent {
  static start = (folder) => overStdio(PILLION, ["mcp", "--chrome", CHROME], folder);
  open = (url) => this.call("open", { url });
  read = () => this.call("outline", {});
  accept = () => this.call("steps", { steps: "- dialog: accept" });
  click = async (name, after) => this.call("click", { ref: await this.ref(name, after) });

  async fill(fields) {
    const steps = [];
    for (const [name, value] of Object.entries(fields))
      steps.push({ fill: value, into: { ref: await this.ref(name) } });
    await this.call("steps", { steps: JSON.stringify(steps) });
  }

  hear(text) {
    const [, changes] = text.split("Changes:\n");
    if (!changes) {
      if (!text.includes("The page is unchanged.")) this.page = text;
      return;
    }
    const lines = this.page.split("\n");
    let at = 0;
    for (const change of changes.split("\n")) {
      const [mark, line] = [change[0], change.slice(1)];
      if (mark === "=") at = lines.indexOf(line, at) + 1;
      if (mark === "-") {
        at = lines.indexOf(line, at);
        lines.splice(at, 1);
      }
      if (mark === "~") lines[lines.findIndex((old) => old.endsWith(line.slice(line.lastIndexOf("["))))] = line;
      if (mark === "+") lines.splice(at++, 0, line);
    }
    this.page = lines.join("\n");
  }
}

class OnPlaywright extends Agent {
  static start(folder) {
    const flags = [
      "--headless",
      "--isolated",
      "--no-sandbox",
      "--viewport-size=1280x800",
      `--executable-path=${CHROME}`,
    ];
    return overStdio(process.execPath, [script("@playwright/mcp", "cli.js"), ...flags], folder);
  }
  open = (url) => this.call("browser_navigate", { url });
  accept = () => this.call("browser_handle_dialog", { accept: true });

  /** A control whose name has changed has a new ref. The agent is taken to know that, so the failed try is not counted. */
  async click(name, after) {
    const click = async () => this.call("browser_click", { target: await this.ref(name, after) });
    await click().catch(() => this.read().then(click));
  }

  async fill(values) {
    const fields = [];
    for (const [name, value] of Object.entries(values))
      fields.push({ name, type: "textbox", target: await this.ref(name), value });
    await this.call("browser_fill_form", { fields });
  }

  /** An action's snapshot is in a file, which costs nothing until it is read. */
  hear(text) {
    this.file = /\[Snapshot\]\((.+)\)/.exec(text)?.[1];
    const url = /Page URL: (.*)/.exec(text)?.[1] ?? this.url;
    if (url !== this.url) this.page = "";
    if (text.includes("```yaml")) this.page = text;
    this.url = url;
  }

  async read() {
    if (!this.file) return this.call("browser_snapshot", {});
    this.page = this.count("read the file", fs.readFileSync(path.resolve(this.folder, this.file), "utf8"));
    this.file = undefined;
  }
}

async function measure(Side) {
  const [shop, rows] = [await startShop(), {}];
  let definitions;
  for (const [name, flow] of Object.entries(FLOWS)) {
    const folder = scratch();
    const agent = new Side(await Side.start(folder), folder);
    definitions ??= (await agent.client.listTools()).tools;
    await agent.open(shop.url);
    await flow(agent);
    await agent.client.close();
    rows[name] = agent;
    // The next flow starts with an empty cart.
    const form = new URLSearchParams({ email: "ada@example.test", password: PASSWORD });
    const { headers } = await fetch(`${shop.url}/login`, { method: "POST", body: form, redirect: "manual" });
    await fetch(`${shop.url}/api/cart`, {
      method: "DELETE",
      headers: { cookie: headers.get("set-cookie").split(";")[0] },
    });
  }
  shop.stop();
  const sum = (key) => Object.values(rows).reduce((total, row) => total + row[key], 0);
  rows["All five"] = { calls: sum("calls"), bytes: sum("bytes") };
  rows["The list of tools"] = { calls: definitions.length, bytes: Buffer.byteLength(JSON.stringify(definitions)) };
  return rows;
}

const [ours, theirs] = [await measure(OnPillion), await measure(OnPlaywright)];
console.log("| Flow | Pillion's calls | Bytes | Playwright's calls | Bytes | Share |\n|---|---|---|---|---|---|");
for (const [name, { calls, bytes }] of Object.entries(ours)) {
  const share = `${Math.round((100 * bytes) / theirs[name].bytes)}%`;
  console.log(`| ${[name, calls, bytes, theirs[name].calls, theirs[name].bytes, share].join(" | ")} |`);
}
