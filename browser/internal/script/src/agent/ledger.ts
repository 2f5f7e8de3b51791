// The ledger knows which action each piece of pending work descends from.
//
// Actions are numbered, and 0 is the page's load. Work inherits the number of the callback that starts it, so a poll
// that began before the action stays background however often it renews itself. Work of unknown descent is charged
// to the latest action: waiting too long is the smaller fault.

import { NativePromise, now, postTask } from "./hook.ts";

const BACKGROUND = -1;
const MAX_ENTRIES = 2000;
/** A timer of this many milliseconds holds work back on purpose. A shorter one only yields. */
const SHORTEST_DEBOUNCE = 100;
/** How long after its first round a loop may still begin one that is waited for. */
const LOOP_TIMEOUT = 1300;
/** The same, for a loop that the page itself seems to be waiting for: a job's status, or a list page by page. */
const AWAITED_LOOP_TIMEOUT = 4000;
/** A load may fetch a list in a few pages. A request that finishes this often is a poll. */
const LOAD_POLL_ROUNDS = 4;
/** A brief timer that has fired this often is a ticker, and would hold up every key. */
const TICKER_ROUNDS = 8;

/** A timer under this is a debounce or a step. A load also sets those of banners, so its limit is lower. */
const SHORT_TIMER = { action: 1000, load: 600 };
/** A longer timer may still bring the result, if the page has not changed yet or says that it is busy. */
const AWAITED_TIMER = { unchanged: 1500, busy: 3000 };
/** An interval up to this is an animation. A slower one is a clock, unless the page seems to be waiting for it. */
const SHORT_INTERVAL = { action: 300, load: 100, awaited: 1000 };

export interface Wait {
  kind: string;
  detail: string;
  /** For abandoned work: it began with the page, and is probably a long poll. */
  standing?: boolean;
}

export interface Job extends Wait {
  /** Equal for the rounds of one loop. */
  site: string;
  /** How long it is waited for, in milliseconds. */
  timeout: number;
  /** A timer's delay. */
  delay?: number;
  interval?: boolean;
  /** Whether the model is told when that time runs out. */
  reported?: boolean;
}

export interface Work extends Job {
  action: number;
  started: number;
  loops?: boolean;
  /** Whether the page's load started it, and no timer came between. */
  first?: boolean;
  /** Whether it is, or descends from, a timer as long as a debounce. */
  deferred: boolean;
}

export interface Limits {
  /** If not 0, wait only for timers and animations of at most this many milliseconds, as between two keys. */
  brief: number;
  /** Requests that are known to be long polls. */
  standing: string[] | null;
}

/** What the page shows, which decides how long a timer is worth waiting for. */
export interface Signs {
  changed: boolean;
  /** Whether it has just changed. */
  changing: boolean;
  busy: () => boolean;
}

let action = 0;
let began = now();
let running: Work | undefined;
let actionTurns = 0;
let turns = 0;
let onTurn: (() => void) | undefined;
const pending = new Set<Work>();
/** How often each site has finished during this action, when it first began, and when it was seen to repeat. */
const rounds = new Map<string, { count: number; first: number; since: number }>();
const endless = new Set<string>();
/** The loops that this action has found to be endless. */
const givenUp = new Set<string>();

export const currentAction = (): number => action;
export const loading = (): boolean => action === 0;
export const age = (): number => now() - began;
/** Goes up with every action, and every callback that the ledger knows of. */
export const activity = (): number => action + turns;
/** The work whose callback is running. */
export const cause = (): Work | undefined => running;
export const isPending = (work: Work): boolean => pending.has(work);

export function begin(): void {
  action++;
  began = now();
  rounds.clear();
  givenUp.clear();
}

/** Restarts the action's clock, after a dialog has held the page up. */
export function renew(): void {
  began = now();
}

/** Whether the running callback descends from an earlier action, or from a clock. */
export function inBackground(): boolean {
  return running !== undefined && (running.action !== action || running.interval === true || running.loops === true);
}

export function start(job: Job): Work {
  const deferred = running?.deferred === true || (job.delay ?? 0) >= SHORTEST_DEBOUNCE;
  const first = loading() && !running?.deferred && !rounds.has(job.site) && !inBackground();
  const work = { ...job, action: running?.action ?? action, started: now(), deferred, first };
  if (pending.size >= MAX_ENTRIES) pending.delete(pending.values().next().value as Work);
  pending.add(work);
  return work;
}

export function cancel(work: Work | undefined): void {
  if (work) pending.delete(work);
}

/** Says that the work's callbacks are about to run. They, and the promises that they resolve, inherit from it. */
export function resume(work: Work): void {
  if (!running) postTask(rest, { priority: "user-blocking" });
  running = work;
  turns++;
  onTurn?.();
  if (!inBackground()) actionTurns++;
}

/** Resolves when some work's callbacks are next about to run, or after so many milliseconds. */
export function nextTurn(timeout: number): Promise<void> {
  return new NativePromise((resolve) => {
    onTurn = resolve;
    postTask(resolve, { delay: Math.max(0, timeout) });
  });
}

function rest(): void {
  running = undefined;
}

/** Says that the callbacks of real input are about to run. */
export function resumeAction(): void {
  running = undefined;
  actionTurns++;
}

/**
 * Returns a function that passes the running callback's descent on to a later task. A scheduler's task also runs what
 * is queued after it was posted, so it does not become background if the action has had a turn meanwhile.
 */
export function handOver(): () => void {
  const [work, before] = [running, actionTurns];
  return () => (work && before === actionTurns ? resume(work) : rest());
}

/** Whether a script is asking for frame after frame, for whatever reason. */
export function ticking(): boolean {
  return [...pending].some(({ kind }) => kind === "animation");
}

export function finish(work: Work): void {
  if (!work.interval) pending.delete(work);
  resume(work);
  if (work.action !== action || rounds.size >= MAX_ENTRIES) return;
  const round = rounds.get(work.site) ?? { count: 0, first: work.started, since: 0 };
  if (++round.count <= 2) round.since = now();
  rounds.set(work.site, round);
}

/** Reports whether anything at all is pending that could change the page. */
export function expecting(): boolean {
  return pending.size > 0;
}

/** The action's work that is likely to be waited for. */
export function underWay(): Work[] {
  return [...pending].filter((work) => work.action === action && !work.loops && (work.delay ?? 0) < SHORT_TIMER.action);
}

/** A page may attach its handlers from a timer of up to this many milliseconds. */
const START_UP = 1000;

/** Whether the page's load has a timer or an idle callback still to run, which may be what brings its controls to life. */
export function startingUp(): boolean {
  const isEarly = ({ kind, delay, interval, loops, first }: Work): boolean =>
    kind === "timer" && first === true && !interval && !loops && (delay ?? 0) < START_UP;
  return [...pending].some((work) => isEarly(work) && now() - work.started < 2 * START_UP);
}

export interface Review {
  waits: Wait[];
  /** What took too long, and is no longer waited for. */
  abandoned: Wait[];
  /** The loops that are no longer waited for, and are changing the page now. */
  looping: Wait[];
}

export function review(limits: Limits, signs: Signs): Review {
  const { waits, abandoned, looping }: Review = { waits: [], abandoned: [], looping: [] };
  for (const work of pending) {
    const { kind, detail } = work;
    if (work.action !== action || limits.standing?.includes(detail)) continue;
    const known = endless.has(work.site);
    if (now() - work.started > work.timeout) {
      work.action = BACKGROUND;
      if (work.reported) abandoned.push({ kind, detail, standing: loading() && !signs.busy() });
    } else if (loopsForever(work, signs)) {
      if (!known && endless.has(work.site) && !loading()) givenUp.add(work.site);
      if (givenUp.has(work.site) && (signs.changing || signs.busy())) looping.push({ kind, detail });
      // What it starts is judged by itself: a framework's scheduler looks like a loop, and runs the real work.
      work.loops = true;
    } else if (limits.brief ? isBrief(work, limits.brief) : isWorthWaiting(work, signs)) {
      waits.push({ kind, detail });
    }
  }
  return { waits, abandoned, looping };
}

function loopsForever(work: Work, signs: Signs): boolean {
  const { count = 0, first = 0, since = 0 } = rounds.get(work.site) ?? {};
  if (endless.has(work.site)) return work.interval === true || count > 0;
  // Work that was started side by side is no loop.
  if (count < 2 || (work.started < since && !work.interval)) return false;
  if (loading() && !mayEndSoon(work, count)) return true;
  const lasted = (work.interval ? now() : work.started) - first;
  if (lasted < LOOP_TIMEOUT || (lasted < AWAITED_LOOP_TIMEOUT && isAwaited(work, signs))) return false;
  if (endless.size < MAX_ENTRIES) endless.add(work.site);
  return true;
}

function isAwaited({ kind }: Work, signs: Signs): boolean {
  return !loading() && (signs.busy() || (kind === "request" && !signs.changed));
}

/** A loop that starts with the page is a clock or a poll, unless it reads a body, fetches a few pages or draws a chart. */
function mayEndSoon({ kind }: Work, count: number): boolean {
  if (kind === "animation") return document.querySelector("canvas") !== null;
  return kind === "body" || (kind === "request" && count < LOAD_POLL_ROUNDS);
}

function isBrief(work: Work, longest: number): boolean {
  const fired = rounds.get(work.site)?.count ?? 0;
  return work.delay !== undefined && work.delay <= longest && !work.interval && fired < TICKER_ROUNDS;
}

/** A short timer is a debounce or a step. A longer one takes a toast away, unless the page has nothing to show yet. */
function isWorthWaiting({ delay, interval, site }: Work, signs: Signs): boolean {
  if (delay === undefined) return true;
  const phase = loading() ? "load" : "action";
  if (interval) {
    const awaited = (): boolean => signs.busy() || (!signs.changed && !rounds.has(site));
    return delay <= SHORT_INTERVAL[phase] || (delay <= SHORT_INTERVAL.awaited && awaited());
  }
  if (delay < SHORT_TIMER[phase]) return true;
  return (delay <= AWAITED_TIMER.unchanged && !signs.changed) || (delay <= AWAITED_TIMER.busy && signs.busy());
}
