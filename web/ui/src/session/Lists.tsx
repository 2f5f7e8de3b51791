import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Fact } from "../common/Fact.tsx";
import { Windowed } from "../common/Windowed.tsx";
import { between, cost, duration, number, pretty, withoutScheme } from "../format.ts";
import type { TraceEvent } from "../wire.ts";
import { hasFailed, isError, type Log, type Request, type Turn } from "./trace.ts";
import type { View } from "./view.ts";

interface FilterProps<T> {
  items: T[];
  /** What to say while there are no items. */
  none: string;
  textOf(item: T): string;
  isBad(item: T): boolean;
  children(shown: T[]): VNode;
}

export function Filtered<T>({ items, none, textOf, isBad, children }: FilterProps<T>) {
  const [text, setText] = useState("");
  const [onlyBad, setOnlyBad] = useState(false);
  if (items.length === 0) return <p class="nothing">{none}</p>;
  const shown = items.filter(
    (item) => (!onlyBad || isBad(item)) && (!text || textOf(item).toLowerCase().includes(text)),
  );
  return (
    <>
      <div class="filter">
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          onInput={(event) => setText(event.currentTarget.value.toLowerCase())}
        />
        <label>
          <input type="checkbox" onChange={(event) => setOnlyBad(event.currentTarget.checked)} /> Only errors
        </label>
      </div>
      {shown.length > 0 ? children(shown) : <p class="nothing">Nothing matches.</p>}
    </>
  );
}

/** When an event happened. Pressing it goes to that place in the timeline. */
function When({ session, cursor, event }: View & { event: TraceEvent }) {
  return (
    <button type="button" class="when" title="Show in the timeline" onClick={() => cursor.select(event.seq)}>
      {duration(between(session.started, event.time))}
    </button>
  );
}

export function Logs({ logs, ...view }: View & { logs: Log[] }) {
  const render = (log: Log) => (
    <li
      key={log.seq}
      class={`entry ${isError(log) ? "bad" : log.type === "console" && log.level.startsWith("warn") ? "warn" : ""}`}
    >
      <When {...view} event={log} />
      <span class="level">{log.type === "console" ? log.level : "uncaught"}</span>
      <span class="message">
        {log.text} <span class="soft">{withoutScheme(log.url)}</span>
      </span>
    </li>
  );
  return <Windowed items={logs} render={render} />;
}

export function Requests({ requests, ...view }: View & { requests: Request[] }) {
  const render = (request: Request) => (
    <li key={request.seq} class={`entry ${hasFailed(request) ? "bad" : ""}`}>
      <When {...view} event={request} />
      <details>
        <summary>
          <span class="level">
            {request.status ?? "–"} {request.method}
          </span>
          <span class="clip">{withoutScheme(request.url)}</span>
          <span class="soft">{duration(request.duration_ms)}</span>
        </summary>
        <dl class="facts">
          <RequestFacts request={request} />
        </dl>
      </details>
    </li>
  );
  return <Windowed items={requests} render={render} />;
}

export function RequestFacts({ request }: { request: Request }) {
  const kind = [request.resource, request.background && "in the background"].filter(Boolean).join(", ");
  return (
    <>
      <Fact name="URL" value={request.url} />
      <Fact name="Kind" value={kind} />
      <Fact name="Error" value={request.refusal ?? request.error} tone="bad" />
      <Fact name="Sent" value={request.request_body && <pre>{pretty(request.request_body)}</pre>} />
      <Fact name="Received" value={request.response_body && <pre>{pretty(request.response_body)}</pre>} />
    </>
  );
}

export function Turns({ turns, ...view }: View & { turns: Turn[] }) {
  const ended = turns.flatMap((turn) => turn.ended ?? []);
  if (ended.length === 0) return <p class="nothing">No model has been asked.</p>;
  const slowest = ended.reduce((ms, turn) => Math.max(ms, turn.duration_ms), 1);
  const render = (turn: TraceEvent<"model_ended">) => (
    <li key={turn.seq} class="entry turn">
      <When {...view} event={turn} />
      <span class="level">Turn {turn.turn}</span>
      <span class="bar" style={{ "--part": turn.duration_ms / slowest }} />
      <span>{duration(turn.duration_ms)}</span>
      <span>{number(turn.usage.input_tokens)} in</span>
      <span>{number(turn.usage.output_tokens)} out</span>
      <span>{cost(turn.cost_usd)}</span>
    </li>
  );
  return <Windowed items={ended} render={render} />;
}
