import type { Action, Point } from "../wire.ts";

const travel = 4; // how far, in display pixels, a pressed pointer may wander and still click
const clickGap = 250; // how long a click waits to learn if it is half of a double click
const pace = 66; // between moves, and between scrolls

const buttons = ["left", "wheel", "right", "back", "forward"];
const clicks = ["click", "double_click", "triple_click"];
const notKeys = [
  "Shift",
  "Control",
  "Alt",
  "AltGraph",
  "Meta",
  "CapsLock",
  "NumLock",
  "Fn",
  "Dead",
  "Process",
  "Unidentified",
];

type Modifiers = Pick<KeyboardEvent, "ctrlKey" | "altKey" | "shiftKey" | "metaKey">;

function held({ ctrlKey, altKey, shiftKey, metaKey }: Modifiers): string[] {
  return Object.entries({ Control: ctrlKey, Alt: altKey, Shift: shiftKey, Meta: metaKey }).flatMap(([key, down]) =>
    down ? [key] : [],
  );
}

const isNear = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y) <= travel;

/** The chord of a key press, or undefined for one that makes text or pastes: that arrives as input. */
export function chordOf(event: KeyboardEvent): string[] | undefined {
  const { key } = event;
  if (event.isComposing || notKeys.includes(key)) return undefined;
  const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if ((command && key.toLowerCase() === "v") || (event.shiftKey && key === "Insert")) return undefined;
  // Alt with a letter is a shortcut, but on a Mac it makes other characters.
  const shortcut = command || (event.altKey && /^[a-z\d]$/i.test(key));
  return [...key].length === 1 && !shortcut ? undefined : [...held(event), key];
}

/** Turns a person's pointer into few and readable actions, and keeps them in order with the keys. */
export class Input {
  private press?: { at: Point; button?: string; keys: string[]; touch: boolean; dragging: boolean };
  /** An action that is held back, since the next event may add to it. */
  private pending?: Action & Point;
  private timer?: number;

  constructor(private readonly deliver: (action: Action) => void) {}

  send(action: Action): void {
    this.flush();
    this.deliver(action);
  }

  down(at: Point, event: PointerEvent): void {
    this.press = {
      at,
      button: buttons[event.button],
      keys: held(event),
      touch: event.pointerType === "touch",
      dragging: false,
    };
  }

  move(at: Point): void {
    const { press, pending } = this;
    if (press && !press.dragging) {
      if (isNear(press.at, at)) return;
      press.dragging = true;
      if (!press.touch) this.send({ type: "mouse_down", ...press.at, button: press.button, keys: press.keys });
    }
    if (press?.touch) {
      this.scroll(at, press.at.x - at.x, press.at.y - at.y);
      press.at = at;
    } else if (!pending || pending.type === "move" || !isNear(pending, at)) {
      this.hold({ type: "move", ...at }, pace, this.pending?.type === "move");
    }
  }

  up(at: Point): void {
    const { press } = this;
    this.press = undefined;
    if (press && !press.dragging) this.click({ type: "click", ...press.at, button: press.button, keys: press.keys });
    else if (press && !press.touch) this.send({ type: "mouse_up", ...at, button: press.button });
  }

  scroll(at: Point, x: number, y: number): void {
    const last = this.pending?.type === "scroll" ? this.pending : undefined;
    const total = { scroll_x: Math.round(x + (last?.scroll_x ?? 0)), scroll_y: Math.round(y + (last?.scroll_y ?? 0)) };
    this.hold({ type: "scroll", ...at, ...total }, pace, Boolean(last));
  }

  flush(): void {
    clearTimeout(this.timer);
    if (this.pending) this.deliver(this.pending);
    this.pending = undefined;
  }

  private click(click: Action & Point): void {
    const last = this.pending;
    const earlier = last && isNear(last, click) && last.button === click.button ? clicks.indexOf(last.type) + 1 : 0;
    const type = clicks[earlier];
    if (earlier > 0 && type) this.pending = undefined;
    this.hold({ ...click, type: type ?? "click" }, click.button === "left" ? clickGap : 0, false);
  }

  private hold(action: Action & Point, ms: number, replace: boolean): void {
    if (!replace) {
      this.flush();
      this.timer = window.setTimeout(() => this.flush(), ms);
    }
    this.pending = action;
  }
}
