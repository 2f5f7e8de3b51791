// The agent runs in every frame before the page's own scripts. It keeps a ledger of the work that each action starts.

import { readyForKeys, still } from "./agent/calm.ts";
import { forgetChoice, watchChoices } from "./agent/choice.ts";
import { hookClipboard, watchClipboard } from "./agent/clipboard.ts";
import { trackTimers } from "./agent/clock.ts";
import { forgetKey, watchKeys } from "./agent/focus.ts";
import { entriesOf, listen, runsScripts } from "./agent/hook.ts";
import * as ledger from "./agent/ledger.ts";
import * as motion from "./agent/motion.ts";
import { hookNetwork, renewedImages } from "./agent/network.ts";
import { hookOutside, type Note, takeNotes, watchLinks } from "./agent/outside.ts";
import { beginPress, pressMissed, watchPresses } from "./agent/press.ts";
import { hookShadowRoots } from "./agent/roots.ts";
import { hookTimers, idle, neverDrawn, nextFrame } from "./agent/timers.ts";
import { hookValidation, watchValidation } from "./agent/validation.ts";
import { nativeWidget, suggestions, watchSuggestions } from "./agent/widgets.ts";
import { hookWrites } from "./agent/writes.ts";
import type { Widget } from "./spec.ts";

export { calm } from "./agent/calm.ts";
export { continueChoice } from "./agent/choice.ts";
export { clipboardRead, expectPaste, fillClipboard, pasteStopped } from "./agent/clipboard.ts";
export { moveClock, setClock } from "./agent/clock.ts";
export { enterDate } from "./agent/dates.ts";
export { focus, keyTaken } from "./agent/focus.ts";
export { renew, startingUp } from "./agent/ledger.ts";
export { expectJump } from "./agent/motion.ts";
export { cancelChooser, seedSession } from "./agent/outside.ts";
export { guardPress, refusePress } from "./agent/press.ts";
export { allRoots, focusedElement, shadowRootOf } from "./agent/roots.ts";
export { tooltip } from "./agent/tooltip.ts";
export { validationMessage } from "./agent/validation.ts";
export { choose, dismissWidget } from "./agent/widgets.ts";

/** How many milliseconds a document is given to finish loading. One slow resource can hold back its load event. */
const LOAD_TIMEOUT = 3000;

let toldOfLoad = false;

/** False in a sandboxed document, where callbacks never run. */
let scripted = false;
void idle().then(() => {
  scripted = runsScripts();
});

/** Adds the listeners, again if need be: document.open() removes them, and a blank frame keeps its window for its first page. */
function watch(): void {
  watchPresses();
  for (const type of ["pointermove", "pointerdown", "pointerup", "wheel", "keydown", "keyup", "beforeinput"]) {
    listen(type, ledger.resumeAction);
  }
  motion.watch();
  watchChoices();
  watchClipboard();
  watchKeys();
  watchSuggestions();
  watchLinks();
  watchValidation();
}

hookShadowRoots((root) => {
  motion.observe(root);
  watchValidation(root);
});
hookValidation();
trackTimers();
hookTimers();
hookClipboard();
hookNetwork();
hookOutside();
hookWrites();
watch();

/** Says that an action is about to happen. All work that is under way becomes background. Returns false if its press would miss. */
export function begin(): boolean {
  ledger.begin();
  watch();
  forgetKey();
  forgetChoice();
  motion.begin();
  return beginPress();
}

/** Resolves once the page has drawn a frame and run the tasks that were queued. */
export async function drawn(): Promise<void> {
  if (!scripted) return;
  await nextFrame();
  await idle();
}

/** Whether the document is only a stop on the way to another, by a meta refresh of at most a second. */
function redirects(): boolean {
  const refresh = document.querySelector<HTMLMetaElement>("meta[http-equiv=refresh i]");
  return /^\s*[01]\s*[;,]\s*\S/.test(refresh?.content ?? "") && ledger.age() < LOAD_TIMEOUT / 2;
}

interface Survey extends ledger.Review {
  /** Whether the action has changed the page. */
  changed: boolean;
  /** Whether the page has changed since it was last found settled. */
  moved: boolean;
  /** Whether anything is under way that could change the page later. */
  expecting: boolean;
  /** The pictures that are not the action's. */
  renewed: string[];
  missed: boolean;
  notes: Note[];
  widget: Widget | null;
}

interface Pass extends ledger.Limits {
  /** Whether to let the page draw a frame first. */
  frame: boolean;
  /** Whether only keys follow, which may not need that frame. */
  keys: boolean;
}

/** Says what the action still has under way. */
export async function survey(options: Pass): Promise<Survey> {
  motion.startPass();
  watch();
  if (options.frame && !(options.keys && scripted && (await readyForKeys()))) await drawn();
  // A ticker that was running may begin on what the action gave it only in its next frame.
  if (options.frame && !options.brief && ledger.ticking()) await drawn();
  const { waits, abandoned, looping } = ledger.review(options, motion.signs());
  waits.push(...motion.waits(options.brief));
  const unready = document.readyState !== "complete" || (!scripted && ledger.age() < LOAD_TIMEOUT / 10);
  if ((unready || redirects()) && ledger.loading() && ledger.age() < LOAD_TIMEOUT) {
    waits.push({ kind: "load", detail: "the document" });
  } else if (document.readyState === "loading" && ledger.loading() && !toldOfLoad) {
    toldOfLoad = true;
    abandoned.push({ kind: "load", detail: "the document" });
  }
  const { changed, moved } = motion.changes(waits.length === 0);
  return {
    waits,
    abandoned,
    looping,
    changed,
    moved,
    expecting: ledger.expecting() || motion.expecting(),
    renewed: renewedImages(),
    missed: pressMissed(),
    notes: takeNotes(),
    widget: nativeWidget() ?? suggestions(),
  };
}

/** Stands in for what JSON would refuse, or turn into a null or an empty object. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (value instanceof Set) return [...value];
  return value instanceof Map ? Object.fromEntries(value) : value;
}

/** The JSON of what a test's script came to. A function is called, as other tools call it, and a promise awaited. */
export async function resultOf(_: unknown, value: unknown): Promise<string> {
  const result: unknown = await (typeof value === "function" ? value() : value);
  try {
    return JSON.stringify(result, (_, part) => plain(part)) ?? "null";
  } catch {
    return "null"; // such as a window, which holds itself
  }
}

/** The address and the status that this document was loaded with. */
export function load(): { url: string; status: number } {
  const [entry] = entriesOf("navigation") as PerformanceNavigationTiming[];
  return { url: entry?.name ?? location.href, status: entry?.responseStatus ?? 0 };
}

export function title(): string {
  return document.title;
}

interface Glance {
  title: string;
  /** Whether a script or style sheet that has not arrived keeps the document from being drawn at all. */
  blocked: boolean;
  /** Whether a picture that was begun early is still true. */
  still: boolean;
  widget: Widget | null;
}

/** Says what a screenshot needs to know. */
export function glance(): Glance {
  const blocked = document.readyState !== "complete" && neverDrawn();
  return { title: title(), blocked, still: still(), widget: nativeWidget() };
}
