import type { Session, TraceEvent } from "./wire.ts";

const data = document.getElementById("exported")?.textContent;

/** The trace that this page holds, if it is a trace.html that was opened from disk. There is then no server. */
export const exported: { session: Session; events: TraceEvent[] } | undefined = data ? JSON.parse(data) : undefined;
