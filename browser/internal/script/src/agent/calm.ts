// When a frame can be saved: by beginning a picture before the page has settled, or by going straight on to keys.

import { matches } from "../native.ts";
import { now } from "./hook.ts";
import * as ledger from "./ledger.ts";
import * as motion from "./motion.ts";
import { allRoots, focusedElement } from "./roots.ts";
import { idle } from "./timers.ts";
import { validationMessage } from "./validation.ts";
import { nativeWidget } from "./widgets.ts";

/** After this many milliseconds a picture is too old, since an image or a spinner may move by itself. */
const MAX_PICTURE_AGE = 500;
/** Most apps answer within this many milliseconds. A frame that is drawn before then cannot be the last. */
const USUAL_ANSWER = 250;
/** What follows from an answer, such as reading its body, often ends within this many. */
const QUICK_WORK = 25;
/** These can change with no change to the DOM. */
const SELF_DRAWN = "canvas, video, embed, object";

let mark: { activity: number; time: number } | undefined;

const activity = (): number => ledger.activity() + motion.activity();

/** Waits for the requests that are under way, as long as an answer usually takes, and returns them. */
async function awaitAnswers(standing: string[]): Promise<ledger.Wait[]> {
  const isPlain = ({ kind, reported, detail }: ledger.Work): boolean =>
    kind === "request" && reported === true && !standing.includes(detail);
  const requests = ledger.underWay().filter(isPlain);
  const deadline = (requests[0]?.started ?? 0) + USUAL_ANSWER;
  // A survey cuts some animations short, so it goes first.
  if (now() >= deadline || motion.expecting()) return [];
  while (requests.some(ledger.isPending) && now() < deadline) await ledger.nextTurn(deadline - now());
  return requests.map(({ kind, detail }) => ({ kind, detail }));
}

/** Lets the queued tasks and other quick work end, and reports whether that was all of the action's work. */
async function workEnds(): Promise<boolean> {
  const deadline = now() + QUICK_WORK;
  const isQuick = ({ delay, started }: ledger.Work): boolean => !delay && now() - started < QUICK_WORK;
  while (ledger.underWay().every(isQuick) && !ledger.ticking() && now() < deadline) {
    await idle();
    if (ledger.underWay().length === 0) return true;
    await ledger.nextTurn(deadline - now());
  }
  return false;
}

/** Whether the next frame is likely to be the action's last. */
async function nextFrameIsLast(): Promise<boolean> {
  if (!(await workEnds())) return false;
  // A layout starts the loads and the hover that it brings, which would otherwise come a frame later.
  document.documentElement?.getBoundingClientRect();
  const busy = ledger.ticking() || motion.moving() || motion.expecting();
  const drawsItself = allRoots().some((root) => root.querySelector(SELF_DRAWN));
  return !(busy || drawsItself || nativeWidget() || validationMessage());
}

interface Calm {
  /** Whether a picture of the next frame is likely to show the action's result. */
  ready: boolean;
  waited: ledger.Wait[];
}

/** Says whether to begin a picture now. If patient, it first waits for requests other than the standing ones. */
export async function calm(patient: boolean, standing: string[] | null): Promise<Calm> {
  mark = undefined;
  if (document.readyState !== "complete") return { ready: false, waited: [] };
  const waited = patient ? await awaitAnswers(standing ?? []) : [];
  const ready = await nextFrameIsLast();
  if (ready) mark = { activity: activity(), time: now() };
  return { ready, waited };
}

/** Whether the focus is in a plain field, and the action has given the next frame nothing to do that could move it. */
export async function readyForKeys(): Promise<boolean> {
  await idle();
  const inField = matches(focusedElement(), ":is(input, textarea):read-write");
  return inField && motion.untouched() && !ledger.ticking();
}

/** Whether the page has done nothing since it was found calm. */
export function still(): boolean {
  return mark?.activity === activity() && now() - mark.time < MAX_PICTURE_AGE;
}
