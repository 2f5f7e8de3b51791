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
/** An app next door often answers within this many milliseconds. */
const QUICK_ANSWER = 25;
/** These can change with no change to the DOM. */
const SELF_DRAWN = "canvas, video, embed, object";

let mark: { activity: number; time: number } | undefined;

const activity = (): number => ledger.activity() + motion.activity();

/** Lets the queued tasks run and quick requests end, and reports whether that was all of the action's work. */
async function workEnds(): Promise<boolean> {
  const deadline = now() + QUICK_ANSWER;
  const isQuick = ({ delay, started }: ledger.Work): boolean => !delay && now() - started < QUICK_ANSWER;
  while (ledger.underWay().every(isQuick) && !ledger.ticking() && now() < deadline) {
    await idle();
    if (ledger.underWay().length === 0) return true;
    await ledger.nextTurn(deadline - now());
  }
  return false;
}

/** Whether the next frame is likely to be the action's last. */
export async function calm(): Promise<boolean> {
  mark = undefined;
  if (document.readyState !== "complete" || !(await workEnds())) return false;
  // A layout starts the loads and the hover that it brings, which would otherwise come a frame later.
  document.documentElement?.getBoundingClientRect();
  const busy = ledger.ticking() || motion.moving() || motion.expecting();
  const drawsItself = allRoots().some((root) => root.querySelector(SELF_DRAWN));
  if (busy || drawsItself || nativeWidget() || validationMessage()) return false;
  mark = { activity: activity(), time: now() };
  return true;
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
