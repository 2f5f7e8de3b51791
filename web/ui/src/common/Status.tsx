import { server } from "../api.ts";
import { duration, words } from "../format.ts";
import { tabID } from "../storage.ts";
import type { Session } from "../wire.ts";
import { useNow, useReachable } from "./hooks.ts";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

/** The outcomes of tasks and tests, by how they went. */
export const outcomes = {
  good: ["completed", "passed"],
  warn: ["healed", "flaky"],
  bad: [
    "failed",
    "changed",
    "unproven",
    "error",
    "gave_up",
    "max_turns",
    "budget",
    "stuck",
    "timeout",
    "denied",
    "refused",
    "incomplete",
  ],
};

export function toneOf(outcome = ""): Tone {
  return (["good", "warn", "bad"] as const).find((tone) => outcomes[tone].includes(outcome)) ?? "plain";
}

/** Whether nothing will happen until a person does something. */
export const needsPerson = ({ status, waiting, taken_over }: Session) =>
  status === "awaiting_approval" || Boolean(waiting && !taken_over);

function statusOf(session: Session): [string, Tone] {
  const { status, outcome, taken_over, holder, waiting } = session;
  if (status === "ended") return [words(outcome ?? status), toneOf(outcome)];
  if (status === "interrupted") return [words(status), "warn"];
  if (!server.reachable) return ["Disconnected", "plain"];
  if (status === "awaiting_approval") return ["Needs approval", "warn"];
  if (taken_over) return [holder === tabID ? "You have control" : "Somebody else has control", "warn"];
  if (waiting) return ["Waiting for you", "warn"];
  if (status === "running") return ["Running", "busy"];
  return status === "paused" ? ["Paused", "warn"] : [words(outcome ?? status), toneOf(outcome)];
}

export const statusText = (session: Session) => statusOf(session)[0];

export function Status({ session }: { session: Session }) {
  useReachable();
  const [text, tone] = statusOf(session);
  return <span class={`status ${tone}`}>{text}</span>;
}

/** Whether a task or test is under way, even if it waits for a person. */
export const isBusy = (session: Session) => Boolean(session.live) && session.status !== "idle";

/** How long a session has worked. The clock stops when nobody can tell whether it still does. */
export function Elapsed({ session }: { session: Session }) {
  const { duration_ms = 0, busy_since, updated } = session;
  const ticking = useReachable() && Boolean(busy_since);
  const now = useNow(ticking);
  const until = ticking ? now : Date.parse(updated);
  return <>{duration(duration_ms + (busy_since ? until - Date.parse(busy_since) : 0))}</>;
}
