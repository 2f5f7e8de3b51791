import { between, duration, words } from "../format.ts";
import type { Session } from "../wire.ts";
import { useNow } from "./hooks.ts";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

/** The outcomes of tasks and tests, by how they went. */
export const outcomes = {
  good: ["completed", "passed"],
  warn: ["healed", "flaky"],
  bad: ["failed", "error", "gave_up", "max_turns", "budget", "stuck", "timeout", "denied", "refused", "incomplete"],
};

export function toneOf(outcome = ""): Tone {
  return (["good", "warn", "bad"] as const).find((tone) => outcomes[tone].includes(outcome)) ?? "plain";
}

function statusOf({ status, outcome, taken_over }: Session): [string, Tone] {
  if (taken_over) return ["Taken over", "warn"];
  switch (status) {
    case "running":
      return ["Running", "busy"];
    case "awaiting_approval":
      return ["Needs approval", "warn"];
    case "paused":
    case "interrupted":
      return [words(status), "warn"];
    default:
      return [words(outcome ?? status), toneOf(outcome)];
  }
}

export const statusText = (session: Session) => statusOf(session)[0];

export function Status({ session }: { session: Session }) {
  const [text, tone] = statusOf(session);
  return <span class={`status ${tone}`}>{text}</span>;
}

/** Whether a task or test is under way, even if it waits for a person. */
export const isBusy = (session: Session) => Boolean(session.live) && session.status !== "idle";

export function Elapsed({ session }: { session: Session }) {
  const now = useNow(isBusy(session));
  const ms = isBusy(session) ? now - Date.parse(session.started) : between(session.started, session.updated);
  return <>{duration(ms)}</>;
}
