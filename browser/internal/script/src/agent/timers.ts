import { hook, hookConstructor, listen, NativePromise, now, postTask } from "./hook.ts";
import { cancel, finish, handOver, type Job, start, type Work } from "./ledger.ts";

const requestFrame = requestAnimationFrame.bind(window);
const { toString: sourceOf } = Function.prototype;
const sources = new WeakMap<object, string>();

/** A page that gives no frame in this many milliseconds is not being drawn. */
const FRAME_TIMEOUT = 150;
/** A page that has been drawing is late only because the machine is busy. */
const BUSY_FRAME_TIMEOUT = 1000;
/** A frame that is known not to be drawn needs only a turn of its tasks. */
const UNDRAWN_FRAME_TIMEOUT = 10;
/** A hidden cross-site frame never runs its animation callbacks. */
const CHILD_ANIMATION_TIMEOUT = 300;
/** A page that is always at work never runs its background tasks or its idle callbacks. */
const IDLE_TIMEOUT = { tasks: 250, callback: 200 };

/** When the oldest frame that has not come was asked for. */
let frameAsked: number | undefined;
let framed = false;

const overdue = (): boolean => frameAsked !== undefined && now() - frameAsked >= FRAME_TIMEOUT;
export const neverDrawn = (): boolean => !framed && overdue();

/** Resolves in the next frame, or without one where the page is not being drawn, as a hidden cross-site frame is not. */
export function nextFrame(): Promise<void> {
  frameAsked ??= now();
  const late = framed && !overdue() ? BUSY_FRAME_TIMEOUT : FRAME_TIMEOUT;
  const delay = window === top ? late : overdue() ? UNDRAWN_FRAME_TIMEOUT : FRAME_TIMEOUT;
  return new NativePromise((resolve) => {
    requestFrame(() => {
      frameAsked = undefined;
      framed = true;
      resolve();
    });
    postTask(resolve, { delay });
  });
}

/** Resolves once the tasks that are queued have run, such as the slices of a React render. */
export function idle(): Promise<void> {
  return new NativePromise((resolve) => {
    postTask(resolve, { priority: "background" });
    postTask(resolve, { delay: IDLE_TIMEOUT.tasks });
  });
}

function siteOf(callback: object): string {
  const source = sources.get(callback) ?? Reflect.apply(sourceOf, callback, []).slice(0, 200);
  sources.set(callback, source);
  return source;
}

// A timer is late when the machine is busy, not because it will never fire.
const LATE = 3000;

function timerJob(delay: number): Omit<Job, "site"> {
  return { kind: "timer", detail: `${Math.round(delay)} ms`, delay, timeout: delay + LATE };
}

/** Stands in for a timer whose callback is not wrapped, such as a string of code. Set after that timer, it ends after it. */
function shadow(delay: number): void {
  const work = start({ ...timerJob(delay), site: `unwrapped ${delay}` });
  postTask(() => finish(work), { delay: Math.min(Math.max(0, delay), 2 ** 31) });
}

type Describe = (delay: number) => Omit<Job, "site">;

/** Hooks functions that schedule a callback and share their ids, and those that cancel by id. */
function hookScheduler(setters: Record<string, Describe>, clearers: string[]): void {
  const scheduled = new Map<unknown, Work>();
  for (const [name, describe] of Object.entries(setters)) {
    hook(window, name, (call, args) => {
      const [callback, delay] = args;
      const job = describe(typeof delay === "object" ? 0 : Number(delay) || 0);
      if (typeof callback !== "function") {
        const id = call();
        if (name === "setTimeout") shadow(job.delay ?? 0);
        return id;
      }
      const work = start({ ...job, site: job.detail + siteOf(callback) });
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        if (!work.interval) scheduled.delete(id);
        finish(work);
        return Reflect.apply(callback, this, given);
      };
      const id = call();
      scheduled.set(id, work);
      return id;
    });
  }
  for (const name of clearers) {
    hook(window, name, (call, [id]) => {
      cancel(scheduled.get(id));
      scheduled.delete(id);
      return call();
    });
  }
}

/** React and others schedule their work as messages to themselves. */
function hookChannels(): void {
  const MAX_QUEUED = 100;
  /** For each port, the descent of the messages that it has posted and its twin has yet to get. */
  const posted = new WeakMap<MessagePort, (() => void)[]>();
  hookConstructor<MessageChannel>("MessageChannel", ({ port1, port2 }) => {
    for (const [from, to] of [
      [port1, port2],
      [port2, port1],
    ] as const) {
      const queue: (() => void)[] = [];
      posted.set(from, queue);
      listen("message", () => queue.shift()?.(), to);
    }
  });
  hook(MessagePort.prototype, "postMessage", (call, _, port) => {
    const queue = posted.get(port);
    if (queue && queue.length < MAX_QUEUED) queue.push(handOver());
    return call();
  });
}

export function hookTimers(): void {
  hookChannels();
  hook(Scheduler.prototype, "postTask", (call, [, options]) => {
    const delay = Number((options as { delay?: number } | undefined)?.delay);
    const task = call();
    if (delay > 0) shadow(delay);
    return task;
  });
  hookScheduler(
    {
      setTimeout: timerJob,
      setInterval: (delay) => ({ kind: "timer", detail: `every ${delay} ms`, delay, interval: true, timeout: LATE }),
    },
    ["clearTimeout", "clearInterval"],
  );
  const timeout = window === top ? LATE : CHILD_ANIMATION_TIMEOUT;
  const frame = { kind: "animation", detail: "a script's next frame", delay: 0, timeout };
  hookScheduler({ requestAnimationFrame: () => frame }, ["cancelAnimationFrame"]);
  const idleCallback = { kind: "timer", detail: "an idle callback", delay: 0, timeout: IDLE_TIMEOUT.callback };
  hookScheduler({ requestIdleCallback: () => idleCallback }, ["cancelIdleCallback"]);
}
