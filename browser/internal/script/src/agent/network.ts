// Work that waits on something outside the page's thread: requests, bodies, sockets, workers and storage.

import { hook, hookConstructor, listen, NativePromise, now, then } from "./hook.ts";
import { cancel, finish, inBackground, type Job, loading, resume, start, type Work } from "./ledger.ts";
import { descent, report } from "./report.ts";

// How many milliseconds each kind of work is waited for. A load gets less, since it opens connections that stay open.

/** A write is the action's result, and gets most of the whole wait. A read may be a long poll. */
const REQUEST_TIMEOUT = { write: 9000, read: 5000, load: 3000 };
/** A request whose address says that it is a long poll answers at once, or not for a long time. */
const LONG_POLL_TIMEOUT = 200;
/** The page cannot go on without a body that it reads. A copy that only the page log reads holds nothing up. */
const BODY_TIMEOUT = { page: 5000, log: 1000 };
/** A stream that pauses for longer between two chunks is being kept open for news. */
const CHUNK_TIMEOUT = { action: 1500, load: 1000 };
/** Nothing says that a socket, a worker or an event stream will answer, so the wait for it is short. */
const REPLY_TIMEOUT = { action: 1000, load: 200 };
/** A channel that has left this many messages unanswered is one-way, and gets only ONE_WAY_TIMEOUT. */
const ONE_WAY_AFTER = 2;
const ONE_WAY_TIMEOUT = 100;
/** A message that follows this closely is part of the same answer. An event stream's come more slowly. */
const SEQUEL_TIMEOUT = { message: 40, event: 250 };
/** Storage, files and cryptography are local, and take longer only when they are blocked. */
const TASK_TIMEOUT = 2000;

const { arrayBuffer } = Response.prototype;
const ids = new WeakMap<object, string>();
const streamEnds = new WeakMap<EventSource, () => void>();
let lastId = 0;

function idOf(object: object): string {
  const id = ids.get(object) ?? `#${++lastId}`;
  ids.set(object, id);
  return id;
}

/** Returns a new promise, since handling the given one would hide the page's unhandled rejections. */
function follow(promise: unknown, job: Job, inspect?: (value: unknown) => void): unknown {
  if (!(promise instanceof NativePromise)) return promise;
  const work = start(job);
  const resolved = (value: unknown): unknown => {
    finish(work);
    inspect?.(value);
    return value;
  };
  const rejected = (error: unknown): never => {
    finish(work);
    throw error;
  };
  return Reflect.apply(then, promise, [resolved, rejected]);
}

function followEvents<T>(target: T, endings: string[], job: Job): T {
  const work = start(job);
  let finished = false;
  const end = (): void => {
    if (!finished) finish(work);
    finished = true;
  };
  for (const type of endings) listen(type, end, target as EventTarget);
  return target;
}

function request(method: string, address: string, body: unknown): Job {
  const url = URL.parse(address, document.baseURI);
  const query = url?.search.replace(/\b[t_]=[^&]*|\d+/g, "") ?? "";
  const detail = `${method.toUpperCase()} ${url?.pathname.slice(0, 200) ?? ""}`;
  const reads = detail.startsWith("GET ");
  const site = detail + query + (typeof body === "string" ? body.slice(0, 200) : "");
  const isLongPoll = reads && /transport=polling|longpoll/i.test(address);
  if (isLongPoll) return { kind: "request", detail, site, timeout: LONG_POLL_TIMEOUT };
  const timeout = REQUEST_TIMEOUT[loading() ? "load" : reads ? "read" : "write"];
  return { kind: "request", detail, site, reported: true, timeout };
}

/** Chrome reports the stack that sends a request, and these names in it say what the request descends from. */
const markers = {
  pillionBackground: (call: () => unknown): unknown => call(),
  pillionDeferred: (call: () => unknown): unknown => call(),
  pillionKeepalive: (call: () => unknown): unknown => call(),
};

function send(call: () => unknown): unknown {
  const { background, deferred } = descent();
  if (background) return markers.pillionBackground(call);
  return deferred ? markers.pillionDeferred(call) : call();
}

/** Chrome says that a body has ended only if it is read, and the page log needs those of errors and of writes. */
function drain(response: unknown, method: string): void {
  if (!(response instanceof Response) || !response.body) return;
  const type = response.headers.get("content-type") ?? "";
  if ((!response.ok || method !== "GET") && /[/+]json|^text\/(html|plain|x-component)|grpc-web/.test(type)) {
    const detail = URL.parse(response.url)?.pathname ?? "";
    const job = { kind: "body", detail, site: idOf(response), timeout: BODY_TIMEOUT.log };
    const read = follow(Reflect.apply(arrayBuffer, response.clone(), []), job);
    Reflect.apply(then, read, [undefined, () => undefined]); // the page hears of a broken body through its own copy
  }
}

function hookRequests(): void {
  hook(Navigator.prototype, "sendBeacon", send);
  hook(window, "fetch", (call, [input, options]) => {
    const init = options as RequestInit | undefined;
    const [method, url] = input instanceof Request ? [input.method, input.url] : ["GET", String(input)];
    const verb = String(init?.method ?? method).toUpperCase();
    const keepalive = init?.keepalive ?? (input instanceof Request && input.keepalive);
    const sent = keepalive ? markers.pillionKeepalive(() => send(call)) : send(call);
    return follow(sent, request(verb, url, init?.body), (response) => drain(response, verb));
  });

  const opened = new WeakMap<XMLHttpRequest, { method: string; url: string; work?: Work }>();
  const progress = ({ target, type }: Event): void => {
    const work = opened.get(target as XMLHttpRequest)?.work;
    if (work) (type === "loadend" ? finish : resume)(work);
  };
  hook(XMLHttpRequest.prototype, "open", (call, [method, url], xhr) => {
    cancel(opened.get(xhr)?.work);
    opened.set(xhr, { method: String(method), url: String(url) });
    for (const type of ["readystatechange", "loadend"]) listen(type, progress, xhr);
    return call();
  });
  hook(XMLHttpRequest.prototype, "send", (call, [body], xhr) => {
    const result = send(call);
    const state = opened.get(xhr);
    if (state && xhr.readyState !== xhr.DONE) state.work = start(request(state.method, state.url, body));
    return result;
  });
}

function hookBodies(): void {
  for (const name of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    hook(Response.prototype, name, (call, _, response) => {
      const detail = URL.parse(response.url)?.pathname ?? "a response";
      const job = { kind: "body", detail, site: idOf(response), timeout: BODY_TIMEOUT.page, reported: true };
      return follow(call(), job);
    });
  }
  const chunk = (call: () => unknown, _: unknown[], reader: object): unknown => {
    const timeout = CHUNK_TIMEOUT[loading() ? "load" : "action"];
    return follow(call(), { kind: "body", detail: "a stream", site: idOf(reader), timeout });
  };
  hook(ReadableStreamDefaultReader.prototype, "read", chunk);
  hook(ReadableStream.prototype, "pipeTo", chunk);
  hook(Object.getPrototypeOf(new ReadableStream().values()) as object, "next", chunk);
}

/** A message to a socket or worker is usually answered, and sometimes by several. */
function hookMessages(owner: EventTarget, method: string, detail: string): void {
  const channels = new WeakMap<EventTarget, { work: Work; unanswered: number }>();
  const expect = (channel: EventTarget, timeout: number): Work =>
    start({ kind: "reply", detail, site: idOf(channel), timeout });
  const answered = ({ target }: Event): void => {
    const state = target && channels.get(target);
    if (!state) return;
    finish(state.work);
    channels.set(target, { work: expect(target, SEQUEL_TIMEOUT.message), unanswered: 0 });
  };
  hook(owner, method, (call, _, channel) => {
    const result = call();
    const { work, unanswered = 0 } = channels.get(channel) ?? {};
    const ignored = unanswered + (work && work.timeout > SEQUEL_TIMEOUT.message && work.action < 0 ? 1 : 0);
    cancel(work);
    const timeout = ignored < ONE_WAY_AFTER ? REPLY_TIMEOUT.action : ONE_WAY_TIMEOUT;
    channels.set(channel, { work: expect(channel, timeout), unanswered: ignored });
    listen("message", answered, channel);
    return result;
  });
}

function hookSockets(): void {
  hookMessages(WebSocket.prototype, "send", "a websocket");
  // Chrome reports the message itself, straight after this.
  hook(WebSocket.prototype, "send", (call, _, socket) => {
    if (socket.readyState === socket.OPEN) report("send", descent());
    return call();
  });
  hookMessages(Worker.prototype, "postMessage", "a worker");
  hook(window.ServiceWorker?.prototype, "postMessage", (call) => {
    followEvents(navigator.serviceWorker, ["message"], reply("a service worker"));
    return call();
  });
  const job = { kind: "request", detail: "a websocket", site: "socket", timeout: REPLY_TIMEOUT.action };
  hookConstructor<WebSocket>("WebSocket", (socket) => followEvents(socket, ["open", "error"], job));
  hookConstructor<EventSource>("EventSource", followStream);
  hook(EventSource.prototype, "close", (call, _, stream) => {
    streamEnds.get(stream)?.();
    return call();
  });
}

function reply(detail: string): Job {
  return { kind: "reply", detail, site: detail, timeout: REPLY_TIMEOUT[loading() ? "load" : "action"] };
}

/** A stream's first event is waited for, and each that follows closely, as the words of an answer do. */
function followStream(stream: EventSource): void {
  const job = { ...reply("an event stream"), site: idOf(stream) };
  let work: Work | undefined = start(job);
  const heard = ({ type }: Event): void => {
    if (!work) return;
    finish(work);
    const goesOn = type === "message" && !loading() && !inBackground();
    work = goesOn ? start({ ...job, timeout: SEQUEL_TIMEOUT.event }) : undefined;
  };
  for (const type of ["message", "error"]) listen(type, heard, stream);
  streamEnds.set(stream, () => cancel(work));
}

function hookStorage(): void {
  const job = (detail: string): Job => ({ kind: "task", detail, site: `#${++lastId}`, timeout: TASK_TIMEOUT });
  hook(IDBFactory.prototype, "open", (call) => followEvents(call(), ["success", "error"], job("IndexedDB")));
  hook(IDBDatabase.prototype, "transaction", (call) => followEvents(call(), ["complete", "abort"], job("IndexedDB")));
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) {
    hook(FileReader.prototype, name, (call, _, reader) => {
      followEvents(reader, ["loadend"], job("a file"));
      return call();
    });
  }
  const promised: [object | undefined, string, string[]][] = [
    [Blob.prototype, "a file", ["text", "arrayBuffer"]],
    [window.Clipboard?.prototype, "the clipboard", ["read", "readText", "write", "writeText"]],
    [window.SubtleCrypto?.prototype, "cryptography", ["digest", "deriveKey", "deriveBits", "generateKey", "decrypt"]],
  ];
  for (const [owner, detail, names] of promised) {
    for (const name of names) hook(owner, name, (call) => follow(call(), job(detail)));
  }
}

const MAX_RENEWED = 50;
/** Pictures that are asked for closer together are a gallery, and one that is left for longer is no longer renewed. */
const RENEWAL_GAP = { shortest: 10, longest: 3000 };
/** For each picture that background work asks for, by its URL without digits: how often, and when last. */
const pictures = new Map<string, { count: number; last: number }>();

/** Returns the pictures that a clock keeps asking for, as a camera's or a tracker's, by their URLs without digits. */
export function renewedImages(): string[] {
  for (const [key, { last }] of pictures) if (now() - last > RENEWAL_GAP.longest) pictures.delete(key);
  return [...pictures].flatMap(([key, { count }]) => (count > 1 ? key : []));
}

function hookImages(): void {
  const descriptor = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src") ?? {};
  hook<object>(descriptor, "set", (call, [source]) => {
    const url = inBackground() && typeof source === "string" ? URL.parse(source, document.baseURI) : null;
    if (url?.search && url.protocol.startsWith("http")) {
      const key = url.href.replace(/\d/g, "");
      const { count = 0, last = 0 } = pictures.get(key) ?? {};
      const again = now() - last > RENEWAL_GAP.shortest ? 1 : 0;
      if (count > 0 || pictures.size < MAX_RENEWED) pictures.set(key, { count: count + again, last: now() });
    }
    return call();
  });
  Object.defineProperty(HTMLImageElement.prototype, "src", descriptor);
}

export function hookNetwork(): void {
  hookImages();
  hookRequests();
  hookBodies();
  hookSockets();
  hookStorage();
}
