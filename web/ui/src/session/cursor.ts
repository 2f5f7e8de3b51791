import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { type Route, useAddress } from "../route.ts";
import { type Row, rowAt, type Trace } from "./trace.ts";

const playInterval = 700;

/** The viewer's place in a trace. With no row, the viewer follows the newest. */
export interface Cursor {
  row?: Row;
  playing: boolean;
  /** Goes to the row of an event, or without one to the newest. */
  select(seq?: number): void;
  /** Moves by some places in a list of rows. Past its end is the newest. */
  move(rows: Row[], by: number): void;
  togglePlay(): void;
}

export function useCursor(trace: Trace, route: Route): Cursor {
  const [{ seq, playing }, setState] = useState({ seq: route.seq, playing: false });
  useLayoutEffect(() => setState({ seq: route.seq, playing: false }), [route]);

  useAddress({ session: route.session, seq });

  // A failed test opens on its failing line, unless the viewer has chosen another.
  const failure = trace.failure?.event.seq;
  useLayoutEffect(() => {
    if (failure) setState((now) => (now.seq === undefined ? { seq: failure, playing: false } : now));
  }, [failure]);

  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => {
      const next = neighbour(trace.frames, seq, 1);
      setState({ seq: next, playing: next !== undefined });
    }, playInterval);
    return () => clearTimeout(timer);
  }, [trace, seq, playing]);

  return {
    row: seq === undefined ? undefined : trace.rows[Math.max(0, rowAt(trace.rows, seq))],
    playing,
    select: (seq) => setState({ seq, playing: false }),
    move: (rows, by) => setState(({ seq }) => ({ seq: neighbour(rows, seq, by), playing: false })),
    togglePlay: () => setState({ seq: seq ?? trace.frames[0]?.event.seq, playing: !playing }),
  };
}

function neighbour(rows: Row[], seq: number | undefined, by: number): number | undefined {
  const from = seq === undefined ? rows.length : rowAt(rows, seq);
  // From between two rows, the first step back is to the earlier of them.
  const between = by < 0 && seq !== undefined && rows[from]?.event.seq !== seq;
  return rows[Math.max(0, from + by + Number(between))]?.event.seq;
}
