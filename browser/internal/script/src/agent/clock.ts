// The page's clock, which a test may set and move on. It always runs.

import { hook, NativePromise, now, postTask } from "./hook.ts";

const { apply, construct } = Reflect;
const realTime = Date.now;
const setNative = window.setTimeout.bind(window);
const clearNative = window.clearTimeout.bind(window);

/** How often one timer, with those that it starts, fires in one move. After that it fires only once more, at the end. */
const MAX_ROUNDS = 10_000;

/** How far the page's date is ahead of the real one, once it has been set. */
let offset: number | undefined;
/** How much time this document has skipped. */
let skipped = 0;
const elapsed = (): number => now() + skipped;
const pageTime = (): number => realTime() + Math.round(offset ?? 0);

interface Timer {
  /** What the page knows it by. */
  id: number;
  /** The browser's timer that now stands for it. */
  handle: number;
  run: () => void;
  due: number;
  period: number | undefined;
  /** Shared by the timers that descend from one another during a move. */
  chain: { rounds: number } | undefined;
}

const timers = new Map<unknown, Timer>();
/** Set during a move, while no browser's timer stands for any of the page's. */
let move: { firing?: Timer } | undefined;

function fire(timer: Timer): void {
  if (timer.period === undefined) timers.delete(timer.id);
  else timer.due = elapsed() + timer.period;
  timer.run();
}

function arm(timer: Timer): void {
  timer.handle = setNative(() => {
    try {
      fire(timer);
    } finally {
      if (timers.has(timer.id) && !move) arm(timer);
    }
  }, timer.due - elapsed());
}

/** Keeps a list of the page's timers, so that they can be fired early. */
export function trackTimers(): void {
  for (const name of ["setTimeout", "setInterval"]) {
    hook(window, name, (call, args) => {
      const [callback, given, ...rest] = args;
      if (typeof callback !== "function") return call();
      const delay = Math.max(0, Number(given) | 0);
      args[0] = () => fire(timer);
      const id = call() as number;
      const period = name === "setInterval" ? Math.max(1, delay) : undefined;
      const run = (): void => apply(callback, window, rest);
      const timer: Timer = { id, handle: id, run, due: elapsed() + delay, period, chain: move?.firing?.chain };
      timers.set(id, timer);
      if (move) clearNative(id);
      return id;
    });
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    hook(window, name, (call, [id]) => {
      clearNative(timers.get(Number(id))?.handle);
      timers.delete(Number(id));
      return call();
    });
  }
}

/** Has the page's date be so many milliseconds ahead of the real one. No timer fires for that. */
export function setClock(ahead: number): void {
  if (offset === undefined) {
    hookDate();
    hookElapsedTime();
  }
  offset = ahead;
}

/** Moves the date on until it is so far ahead, and fires the timers that fall due, each at its own time. */
export async function moveClock(ahead: number): Promise<void> {
  setClock(offset ?? 0);
  const end = skipped + ahead - (offset ?? 0);
  if (end > skipped && !move) await runUntil(now() + end, end);
  offset = ahead;
}

function skip(by: number): void {
  skipped += by;
  offset = (offset ?? 0) + by;
}

async function runUntil(until: number, mostSkipped: number): Promise<void> {
  const current: typeof move = {};
  move = current;
  for (const timer of timers.values()) {
    clearNative(timer.handle);
    timer.chain = undefined;
  }
  for (let timer = nextDue(until); timer; timer = nextDue(until)) {
    skip(Math.max(0, Math.min(timer.due - elapsed(), mostSkipped - skipped)));
    timer.chain ??= { rounds: 0 };
    timer.chain.rounds++;
    current.firing = timer;
    try {
      fire(timer);
    } catch (error) {
      reportError(error);
    }
    // What the callback has promised runs before the next timer, as it would have.
    await new NativePromise((resolve) => postTask(() => resolve(undefined)));
  }
  skip(mostSkipped - skipped);
  move = undefined;
  for (const timer of timers.values()) arm(timer);
}

function nextDue(until: number): Timer | undefined {
  let next: Timer | undefined;
  for (const timer of timers.values()) {
    const spent = (timer.chain?.rounds ?? 0) >= MAX_ROUNDS;
    if (!spent && timer.due <= until && (!next || timer.due < next.due)) next = timer;
  }
  return next;
}

function hookGetter(owner: object, name: string, change: (value: never) => unknown): void {
  const { get, ...rest } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!get) return;
  Object.defineProperty(owner, name, {
    ...rest,
    get(): unknown {
      return change(apply(get, this, []) as never);
    },
  });
}

function hookDate(): void {
  hook(Date, "now", pageTime);
  const replacement = new Proxy(Date, {
    construct: (target, args, derived) => construct(target, args.length > 0 ? args : [pageTime()], derived),
    apply: (target) => String(new target(pageTime())),
  });
  Reflect.set(window, "Date", replacement);
  Date.prototype.constructor = replacement;

  const formats = Intl.DateTimeFormat.prototype;
  hookGetter(formats, "format", (format: (date: unknown) => string) => (date?: unknown) => format(date ?? pageTime()));
  hook(formats, "formatToParts", (call, args) => {
    args[0] ??= pageTime();
    return call();
  });
  hookTemporal();
}

/** As much of Temporal as is needed here. */
interface Zoned {
  add(duration: object): Zoned;
  [conversion: `to${string}`]: () => unknown;
}

function hookTemporal(): void {
  const clock = Reflect.get(window, "Temporal")?.Now as { zonedDateTimeISO(zone: unknown): Zoned } | undefined;
  if (!clock) return;
  const { zonedDateTimeISO } = clock;
  const zoned = (zone: unknown): Zoned => zonedDateTimeISO(zone).add({ milliseconds: Math.round(offset ?? 0) });
  hook(clock, "zonedDateTimeISO", (_, [zone]) => zoned(zone));
  for (const kind of ["Instant", "PlainDateTime", "PlainDate", "PlainTime"]) {
    const name = kind === "Instant" ? "instant" : `p${kind.slice(1)}ISO`;
    hook(clock, name, (_, [zone]) => zoned(zone)[`to${kind}`]?.());
  }
}

/** Scripts compare these three with each other, so all must skip together. */
function hookElapsedTime(): void {
  hook(Performance.prototype, "now", (call) => (call() as number) + skipped);
  hookGetter(Event.prototype, "timeStamp", (time: number) => time + skipped);
  hook(window, "requestAnimationFrame", (call, args) => {
    const [callback] = args;
    // A proxy, so that the ledger does not take every callback for the same one.
    if (typeof callback === "function" && skipped > 0) {
      args[0] = new Proxy(callback, { apply: (target, self, [time]) => apply(target, self, [time + skipped]) });
    }
    return call();
  });
}
