// The pages that both sides are measured on, and a model that only asks for a screenshot.

import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export const BUTTON = { x: 100, y: 40 };
export const RESULT = { x: 100, y: 100 };

// done() paints the result, and puts the time at which the page was ready in its title.
const HEAD = `<!doctype html><meta charset=utf-8><style>
  body { margin: 20px; font: 15px sans-serif } button, input, #out { display: block; width: 200px; height: 50px; margin-bottom: 10px }
  </style><script>const ready = () => { document.title = Date.now(); }, done = () => { out.style.background = "#00c800"; ready(); }</script>`;

const button = (script, more = "") => `<button onclick="${script}">Go</button><div id=out></div>${more}`;

export const SETTLE_CASES = {
  immediate: button("done()"),
  timer: button("setTimeout(done, 250)"),
  fetch: button("fetch('/wait?ms=300').then(done)"),
  "chained fetches": button("fetch('/wait?ms=200').then(() => fetch('/wait?ms=201')).then(done)"),
  debounce: button("setTimeout(() => fetch('/wait?ms=300').then(done), 300)"),
  "slow write": button("fetch('/wait?ms=2000', {method: 'POST'}).then(done)"),
  transition: button(
    "out.style.transition = 'background .5s steps(1)'; out.style.background = '#00c800'; out.ontransitionend = ready",
  ),
  "script animation": button(
    "let n = 0; (function f() { out.style.opacity = ++n / 20; n < 20 ? requestAnimationFrame(f) : done(); })()",
  ),
  navigation: button("location = '/loaded?ms=300'"),
  image: button("out.innerHTML = '<img src=/green.svg?ms=400 onload=ready()>'"),
  spinner: button(
    "done()",
    "<p>|</p><script>document.querySelector('p').animate({opacity: 0}, {duration: 900, iterations: Infinity})</script>",
  ),
  clock: button("done()", "<p id=t></p><script>setInterval(() => { t.textContent = Date.now(); }, 50)</script>"),
  polling: button(
    "done()",
    "<script>(function poll() { fetch('/wait?ms=150').then(() => setTimeout(poll, 50)); })()</script>",
  ),
  stream: button("done()", "<script>new EventSource('/wait?ms=600000')</script>"),
};

const rows = Array.from(
  { length: 28 },
  (_, n) =>
    `<tr><td>Invoice ${4000 + n}<td>Account ${n * 11}<td>Mugs, bowls and plates, packed in box ${n}<td>${n * 17}.50`,
);
const PAGES = {
  ...SETTLE_CASES,
  loaded: button("", "<script>fetch('/wait?ms=300').then(done)</script>"),
  table: button(
    "out.style.background = out.style.background ? '' : '#00c800'",
    `<table border=1 width=100%>${rows.join("")}</table>`,
  ),
  field: "<input oninput='document.title = value'>",
};

/** Starts the server. Its onScreenshot is called when the model is shown one. */
export async function serve() {
  const site = { onScreenshot() {} };
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, site.url);
    const body = Buffer.concat(await request.toArray()).toString();
    await sleep(Number(url.searchParams.get("ms")), undefined, { ref: false });
    const send = (type, text) =>
      response.writeHead(200, { "content-type": type, "cache-control": "no-store" }).end(text);
    if (url.pathname === "/v1/responses") {
      const seen = body.includes("data:image/png");
      if (seen) site.onScreenshot();
      const item = seen
        ? { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text: "Seen." }] }
        : { type: "computer_call", id: "c", call_id: "c", actions: [{ type: "screenshot" }] };
      const event = { type: "response.completed", response: { id: "r", status: "completed", output: [item] } };
      send("text/event-stream", `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    } else if (url.pathname === "/green.svg") {
      send(
        "image/svg+xml",
        '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="50"><rect width="200" height="50" fill="#00c800"/></svg>',
      );
    } else {
      send("text/html", HEAD + (PAGES[decodeURIComponent(url.pathname.slice(1))] ?? ""));
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
