// What moves on the page: CSS animations, scrolling, and nodes that a script changes frame after frame.

import * as busy from "./busy.ts";
import { listen, now } from "./hook.ts";
import { cause, currentAction, inBackground, loading, type Signs, type Wait } from "./ledger.ts";
import { allRoots, shadowRootOf } from "./roots.ts";
import { nextFrame } from "./timers.ts";

/** A longer animation is a toast's countdown or an ornament. */
const LONGEST_ANIMATION = 2100;
/** A transition is shorter than this. An animation that fades out for longer, or starts later, is a toast's. */
const LONGEST_TRANSITION = 1000;
/** An element that gets more animations than this in one action is live, as a chart is, and will not come to rest. */
const MAX_ANIMATIONS = 12;
/** Scrolling, or a node that a script moves, is an ornament if it goes on for longer. */
const MOTION_TIMEOUT = 1700;
/** A node that rests for this long starts a new movement when it next changes. */
const REST = 300;
/** A ticker may skip a frame, so motion is over only after this long without any. */
const STILL = 35;

interface Movement {
  /** The action during which it began. */
  action: number;
  last: number;
  /** How often the node has changed while no action caused it. */
  unprompted: number;
}

const movements = new WeakMap<Node, Movement>();
const animated = new WeakMap<Element, { action: number; animations: Set<Animation> }>();
let earlier = new WeakSet<Animation>();
let passBegan = 0;
let lastMotion = { time: -STILL, since: 0, mover: "" };
let changed = false;
let moved = false;
let changeCount = 0;
let changesBefore = 0;
let jumping = false;

const observer = new MutationObserver((records) => {
  for (const { target, addedNodes, attributeName } of records) {
    if (!noteChange(target, "a script")) continue;
    // A control that is only disabled has nothing to show yet.
    changed ||= attributeName !== "disabled";
    busy.noteChange(target, addedNodes);
  }
});

/** Reports whether the change is news, rather than the tick of a clock. */
function noteChange(node: Node, mover: string): boolean {
  const movement = movements.get(node) ?? { action: 0, last: -REST, unprompted: 0 };
  movements.set(node, movement);
  changeCount++;
  // The text in a field jumps to the caret, and never glides.
  if (mover === "scrolling" ? !(node instanceof HTMLInputElement) : cause()?.delay !== undefined) {
    const time = now();
    if (time - movement.last >= REST) movement.action = currentAction();
    movement.last = time;
    // It goes by the node, since an animation library's ticker may be older than the action that gives it work.
    if (movement.action === currentAction()) {
      lastMotion = { time, mover, since: time - lastMotion.time < REST ? lastMotion.since : time };
    }
  }
  if (inBackground() && ++movement.unprompted > 1) return false;
  moved = true;
  return true;
}

/** Goes up with every change to a node, and every scroll. */
export const activity = (): number => changeCount;

/** Whether no node has changed since the action began. */
export const untouched = (): boolean => changeCount === changesBefore;

/** Whether something has moved too lately to have come to rest. */
export const moving = (): boolean => lastMotion.time >= now() - STILL;

/** Says that Pillion is about to scroll in one jump. The page hears of it in the next frame, and it is over by then. */
export function expectJump(): void {
  jumping = true;
  changeCount++;
  void nextFrame().then(() => {
    jumping = false;
  });
}

function scrolled({ target }: Event): void {
  if (!jumping && target instanceof Node && noteChange(target, "scrolling")) changed = true;
}

export function observe(root: Document | ShadowRoot): void {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  listen("scroll", scrolled, root);
}

/** Hearing of each node that the parser adds would slow a large page's load, so that goes unobserved. */
export function watch(): void {
  if (document.readyState !== "loading" || !loading()) observe(document);
  else listen("readystatechange", parsed, document);
}

function parsed(): void {
  if (document.readyState !== "interactive" || !loading()) return;
  observe(document);
  changed = true;
  moved = true;
}

function animations(): Animation[] {
  return allRoots().flatMap((root) => root.getAnimations());
}

export function begin(): void {
  earlier = new WeakSet(animations().filter(({ playState }) => playState === "running"));
  changed = false;
  changesBefore = changeCount;
  lastMotion.time = -REST;
  busy.begin();
}

export function startPass(): void {
  passBegan = now();
}

export function changes(settled: boolean): { changed: boolean; moved: boolean } {
  const result = { changed, moved };
  if (settled) moved = false;
  return result;
}

function onScreen(element: Element): boolean {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  // What slides in starts just off the screen.
  return bottom > -innerHeight && top < 2 * innerHeight && right > -innerWidth && left < 2 * innerWidth;
}

function startedByAction(): { animation: Animation; target: Element; timing: ComputedEffectTiming }[] {
  return animations().flatMap((animation) => {
    const { effect, playState, timeline } = animation;
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    const running = playState === "running" && timeline === document.timeline;
    if (!effect || !target || !running || earlier.has(animation) || !onScreen(target)) return [];
    return [{ animation, target, timing: effect.getComputedTiming() }];
  });
}

/** Reports whether a script keeps giving this element new animations, as a live chart does. */
function restless(target: Element, animation: Animation): boolean {
  const known = animated.get(target);
  const seen = known?.action === currentAction() ? known.animations : new Set<Animation>();
  animated.set(target, { action: currentAction(), animations: seen });
  return seen.size > MAX_ANIMATIONS || seen.add(animation).size > MAX_ANIMATIONS;
}

/** Reports whether an animation is the whole life of a toast, or its countdown bar: long, and ending with nothing to see. */
function fadesAway({ effect }: Animation, timing: ComputedEffectTiming): boolean {
  const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
  const shrunk = /^0(px|%)?$/.test(String(last?.width)) || last?.transform === "scaleX(0)";
  return Number(timing.endTime) > LONGEST_TRANSITION && (last?.opacity === "0" || shrunk);
}

/** Reports whether an animation fades nothing that is drawn, as the caret's does in an editor that has lost the focus. */
function fadesNothing({ effect }: Animation, target: Element): boolean {
  if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || shadowRootOf(target)) return false;
  const fades = (keyframe: object): boolean =>
    Object.keys(keyframe).every((key) => /^(opacity|offset|computedOffset|easing|composite)$/.test(key));
  const isEmpty = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width * height === 0;
  };
  return isEmpty(target) && effect.getKeyframes().every(fades) && [...target.querySelectorAll("*")].every(isEmpty);
}

/** Reports whether an animation only fades one colour into another, as most buttons and fields do under the pointer. */
const recolors = (animation: Animation): boolean =>
  animation instanceof CSSTransition && /(color|shadow)$/.test(animation.transitionProperty);

/** Returns the action's animations, and takes those of colours to their end. If brief is not 0, only those that last no longer than that. */
export function waits(brief: number): Wait[] {
  const found: Wait[] = [];
  if (!brief && (moving() || lastMotion.time >= passBegan) && now() - lastMotion.since < MOTION_TIMEOUT) {
    found.push({ kind: "animation", detail: lastMotion.mover });
  }
  for (const { animation, target, timing } of startedByAction()) {
    const short = Number(timing.endTime) <= (brief || LONGEST_ANIMATION) && (timing.delay ?? 0) < LONGEST_TRANSITION;
    if (short && !fadesAway(animation, timing) && !fadesNothing(animation, target) && !restless(target, animation)) {
      changed = true;
      if (recolors(animation)) animation.finish();
      found.push({ kind: "animation", detail: `<${[target.localName, ...target.classList].slice(0, 2).join(".")}>` });
    }
  }
  return found;
}

/** Reports whether one of the action's animations has yet to end, however late. */
export function expecting(): boolean {
  return startedByAction().some(({ timing }) => Number.isFinite(timing.endTime));
}

/** An endless animation is a spinner, unless it is as thin as an editor's blinking caret. */
function spins({ target, timing }: { target: Element; timing: ComputedEffectTiming }): boolean {
  const { width, height } = target.getBoundingClientRect();
  return timing.iterations === Number.POSITIVE_INFINITY && width > 4 && height > 1;
}

export function signs(): Signs {
  let looksBusy: boolean | undefined;
  return {
    changed: changed || loading(),
    changing: now() - lastMotion.time < REST,
    busy: () => (looksBusy ??= busy.announced() || (!loading() && startedByAction().some(spins))),
  };
}
