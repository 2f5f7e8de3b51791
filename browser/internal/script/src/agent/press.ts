// A press that is meant for one element. If the page puts something else under it first, the page hears nothing of it.

import { listen } from "./hook.ts";
import { note } from "./outside.ts";

export interface Guard {
  /** Whether the element is still there as the action begins. */
  beforeMove(): boolean;
  /** Whether it is as the button goes down. By then the page may have reacted to the pointer. */
  atPress(event: MouseEvent): boolean;
}

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

let next: Guard | undefined;
let current: Guard | undefined;
let missed = false;

/** Guards the first press of the next action. Without a guard, no press is meant for this document. */
export function guardPress(guard: Guard = { beforeMove: () => false, atPress: () => false }): void {
  next = guard;
}

export function beginPress(): void {
  current = next && !next.beforeMove() ? { ...next, atPress: () => false } : next;
  next = undefined;
  missed = false;
}

function pressed(event: MouseEvent): void {
  if (!event.isTrusted) return;
  if (current && event.type === "pointerdown") {
    missed = !current.atPress(event);
    current = undefined;
    if (missed) note("missed");
  }
  if (!missed) return;
  event.stopImmediatePropagation();
  // A cancelled pointerdown brings no mousedown, which is the one that keeps the focus from moving.
  if (event.type !== "pointerdown") event.preventDefault();
}

export function watchPresses(): void {
  for (const type of EVENTS) listen(type, pressed);
}
