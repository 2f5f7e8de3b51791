import type { IconName } from "../common/Icon.tsx";
import { type Tone, toneOf } from "../common/Status.tsx";
import { bytes, duration, pathOf, verbTitle, withoutScheme, words } from "../format.ts";
import type { Action } from "../wire.ts";
import type { Acted, Row } from "./trace.ts";

/** A row in words. */
export interface Description {
  icon: IconName;
  tone?: Tone;
  title?: string;
  /** What the title is about. It stands on the same line. */
  subject?: string;
  /** Whether the subject is text as it was typed or sent. */
  literal?: boolean;
  /** Longer text, below the title. */
  text?: string;
  look?: "heading" | "speech" | "thought";
}

const speech = { reasoning: "Reasoning", commentary: "Model", answer: "Answer", refusal: "Refusal" };

export const nameOf = (row: Row) => (row.event.type === "model_text" ? speech[row.event.kind] : describe(row).title);

export function describe({ event, end }: Row): Description {
  const error = end && "error" in end ? end.error : undefined;
  const failure = error ? { tone: "bad" as const, text: error } : {};
  switch (event.type) {
    case "action_started":
      return { ...(event.by === "person" && { tone: "warn" }), ...describeAction(event), ...failure };
    case "screenshot":
      return { icon: "eye", title: "Look", subject: event.title };
    case "task_started":
      return { icon: "flag", tone: "busy", look: "heading", title: "Task", text: event.task };
    case "task_ended": {
      const { stop_reason, text } = event.result;
      const tone = toneOf(stop_reason);
      // A completed task's text is the answer on the row above.
      if (tone === "good") return { icon: "check", tone, look: "heading", title: words(stop_reason) };
      return { icon: "cross", tone, look: "heading", title: words(stop_reason), text };
    }
    case "model_text":
      if (event.kind === "reasoning") return { icon: "thought", look: "thought", text: event.text };
      return { icon: "spark", tone: event.kind === "refusal" ? "bad" : "busy", look: "speech", text: event.text };
    case "model_retry":
      return { icon: "retry", tone: "warn", title: `Retry in ${duration(event.wait_ms)}`, text: event.error };
    case "call_started":
      return { icon: "terminal", title: event.tool, subject: event.input, literal: true, ...failure };
    case "call_ended":
      return {
        icon: "blocked",
        tone: "bad",
        title: event.skipped ? "Not run" : "Call failed",
        subject: event.input ? `${event.tool} ${event.input}` : event.tool,
        literal: true,
        text: event.error,
      };
    case "message":
      return { icon: "message", tone: "busy", look: "heading", title: "Message", text: event.text };
    case "approval_requested":
      if (end?.type !== "approval_answered")
        return { icon: "shield", tone: "warn", title: "Approval asked", text: event.summary };
      return {
        icon: "shield",
        tone: end.approved ? "good" : "bad",
        title: end.approved ? "Approved" : "Denied",
        text: event.summary,
      };
    case "console":
    case "exception":
      return {
        icon: "alert",
        tone: "bad",
        title: event.type === "console" ? "Console error" : "Uncaught exception",
        subject: event.text,
        literal: true,
      };
    case "request":
      return {
        icon: "network",
        tone: "bad",
        title: `${event.method} ${event.status ?? "failed"}`,
        subject: pathOf(event.url),
        literal: true,
        text: event.refusal,
      };
    case "download":
      return { icon: "download", title: "Downloaded", subject: `${event.name} (${bytes(event.size)})` };
    case "blocked":
      return {
        icon: "blocked",
        tone: "warn",
        title: "Blocked",
        subject: event.address,
        literal: true,
        text: event.reason,
      };
    case "note":
      return { icon: "info", title: event.kind === "told" ? "Told the model" : words(event.kind), text: event.text };
    case "status":
      return { icon: "hand", tone: "warn", title: event.taken_over ? "A person took over" : "Control was released" };
    case "step_started": {
      const tone = end?.type === "step_ended" ? toneOf(end.outcome) : "busy";
      const icon = ({ good: "check", bad: "cross", warn: "alert", busy: "clock", plain: "blocked" } as const)[tone];
      return { icon, tone, look: "heading", title: verbTitle(event.kind), subject: event.text, text: error };
    }
    case "session_ended":
      return {
        icon: "power",
        tone: event.error ? "bad" : toneOf(event.outcome),
        title: "Session ended",
        subject: event.reason ?? event.outcome?.replaceAll("_", " "),
        text: event.error,
      };
    default:
      return { icon: "info", title: words(event.type) };
  }
}

export function describeAction({ action, target, hidden, label }: Acted): Description {
  const place = action.x === undefined ? undefined : `${action.x}, ${action.y}`;
  const subject = target?.name || target?.label || place;
  const keys = action.keys?.join(" + ");
  switch (action.type) {
    case "click":
    case "double_click":
    case "triple_click":
    case "mouse_down":
    case "mouse_up": {
      const button = action.button && action.button !== "left" ? `${action.button}_` : "";
      return { icon: "click", title: [keys, words(button + action.type)].filter(Boolean).join(" + "), subject };
    }
    case "move":
      return { icon: "click", title: "Hover", subject };
    case "drag":
      return { icon: "drag", title: "Drag", subject: subject ?? label.replace(/^drag /, "") };
    case "scroll":
      return { icon: "scroll", title: "Scroll", subject: distance(action) || label.replace(/^scroll /, "") };
    case "type":
      if (hidden) return { icon: "type", title: "Type", subject: "a password (not recorded)" };
      return { icon: "type", title: "Type", subject: action.text, literal: true };
    case "keypress":
      return { icon: "keys", title: "Press", subject: keys, literal: true };
    case "key_down":
    case "key_up":
    case "hold_key":
      return { icon: "keys", title: words(action.type), subject: keys, literal: true };
    case "goto":
      return { icon: "globe", title: "Open", subject: withoutScheme(action.url) };
    case "wait": {
      // What changes the page without the mouse or keys, such as a test's script, is a wait with a label of its own.
      const [verb = "", ...rest] = label.split(" ");
      if (verb === "wait") return { icon: "clock", title: "Wait" };
      return { icon: "terminal", title: words(verb), subject: rest.join(" ") };
    }
    case "screenshot":
      return { icon: "eye", title: "Look" };
    default:
      return { icon: "info", title: label };
  }
}

function distance({ scroll_x: x = 0, scroll_y: y = 0 }: Action): string {
  const parts = [
    y && `${y > 0 ? "down" : "up"} ${Math.abs(y)} px`,
    x && `${x > 0 ? "right" : "left"} ${Math.abs(x)} px`,
  ];
  return parts.filter(Boolean).join(", ");
}
