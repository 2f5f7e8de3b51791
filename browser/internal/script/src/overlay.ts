// The overlay is a transparent page of its own that shows what a browser with a window would draw over the app:
// dialogs, pickers and the address bar. It takes real input, and its picture is laid over the app's.

import { calendar } from "./overlay/calendar.ts";
import { clock } from "./overlay/clock.ts";
import { colorPicker } from "./overlay/color.ts";
import { dialog } from "./overlay/dialogs.ts";
import { list } from "./overlay/list.ts";
import styles from "./overlay/overlay.css";
import { type Answer, clamp, h, type View } from "./overlay/view.ts";
import type { Box, Dialog, Outcome, Widget } from "./spec.ts";

const MARGIN = 4;
/** In pixels. A tooltip keeps clear of the pointer's arrow. */
const POINTER_HEIGHT = 20;

let view: View | undefined;
let outcome: Outcome | null = null;

const answer: Answer = (values, closed = true) => {
  if (!outcome?.closed) outcome = { values, closed };
};

document.head.append(h("style", {}, styles));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") answer(null);
  else if (view?.onKey?.(event)) event.preventDefault();
});
addEventListener("mousedown", (event) => {
  if (event.target === document.documentElement || event.target === document.body) event.preventDefault();
});

function open(next: View): Box {
  view = next;
  outcome = null;
  document.body.replaceChildren(next.element);
  next.shown?.();
  return next.element.getBoundingClientRect().toJSON();
}

/** Shows a dialog and returns where it is. */
export function showDialog(spec: Dialog): Box {
  return open(dialog(spec, answer));
}

/** Shows a control's popup below it, or above if there is more room, and returns where it is. */
export function showWidget(spec: Widget): Box {
  const build = { select: list, suggestions: list, time: clock, color: colorPicker }[spec.kind] ?? calendar;
  const built = build(spec, answer);
  const { element } = built;
  const { x, y, height } = spec.anchor;
  const place = (): void => {
    const [above, below] = [y - MARGIN, innerHeight - y - height - MARGIN];
    const flips = element.offsetHeight > below && above > below;
    if (element.role === "listbox")
      element.style.maxHeight = `${Math.min(element.offsetHeight, flips ? above : below)}px`;
    const scale = Math.min(1, innerWidth / element.offsetWidth, innerHeight / element.offsetHeight);
    const [wide, tall] = [element.offsetWidth * scale, element.offsetHeight * scale];
    const top = Math.round(clamp(flips ? y - tall : y + height, 0, innerHeight - tall));
    const left = Math.round(clamp(x, 0, innerWidth - wide));
    Object.assign(element.style, { top: `${top}px`, left: `${left}px`, transformOrigin: "0 0", scale: String(scale) });
    built.shown?.();
  };
  return open({ ...built, shown: place });
}

/** Shows a title below the pointer, or above it at the foot of the screen. */
export function showTooltip(text: string, pointer: { x: number; y: number }): void {
  const element = h("div", { className: "tooltip" }, text);
  const { width, height } = open({ element });
  const below = pointer.y + POINTER_HEIGHT;
  const top = below + height <= innerHeight ? below : Math.max(0, pointer.y - MARGIN - height);
  Object.assign(element.style, { top: `${top}px`, left: `${clamp(pointer.x, 0, innerWidth - width)}px` });
}

/** Returns what the last input decided, once. */
export function takeOutcome(): Outcome | null {
  const taken = outcome;
  outcome = null;
  return taken;
}
