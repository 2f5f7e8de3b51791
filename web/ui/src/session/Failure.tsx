import { Fact } from "../common/Fact.tsx";
import { toneOf } from "../common/Status.tsx";
import { pathOf, pretty } from "../format.ts";
import type { TraceEvent } from "../wire.ts";
import { hasFailed, isError, type Request, type Row, type Trace } from "./trace.ts";
import type { View } from "./view.ts";

const mostClues = 3;
/** Steps that leave the page alone, so that what they find was caused by a step before them. */
const looking = ["expect", "judge", "save", "http", "end"];

type Ended = TraceEvent<"step_ended">;
type FailedRow = Row & { event: TraceEvent<"step_started">; end: Ended };

export const isFailure = (row: Row): row is FailedRow =>
  row.end?.type === "step_ended" && toneOf(row.end.outcome) === "bad";

/** Why a step failed, and beside that what the page did that may be the cause. */
export function Failure({ feed, cursor, row }: View & { row: FailedRow }) {
  const { event, end } = row;
  const { requests, errors } = cluesFor(feed.trace, row);
  return (
    <div class="details failure bad">
      <h2>
        {end.error} {event.file && <span class="soft">{[event.file, event.line].filter(Boolean).join(":")}</span>}
      </h2>
      <dl class="facts">
        <Fact name="Step" value={`${event.kind}: ${event.text}`} />
        <Mismatch end={{ ...end, seen: withoutBodies(end.seen, requests) }} />
      </dl>
      {requests.length + errors.length > 0 && (
        <dl class="facts">
          {requests.map((request) => (
            <RequestAtFault key={request.seq} request={request} show={() => cursor.select(request.seq)} />
          ))}
          {errors.map((log) => (
            <Fact key={log.seq} name={log.type === "exception" ? "Uncaught" : "Logged"} value={<pre>{log.text}</pre>} />
          ))}
        </dl>
      )}
    </div>
  );
}

/** Leaves out the start of an answer that is shown whole beside it. The first line always stays. */
function withoutBodies(seen: string | undefined, requests: Request[]): string | undefined {
  const isBody = (line: string) =>
    requests.some((request) => request.response_body?.startsWith(line.replace(/…$/, "")));
  return seen
    ?.split("\n")
    .filter((line, i) => i === 0 || !isBody(line))
    .join("\n");
}

export function Mismatch({ end }: { end: Ended }) {
  return (
    <>
      <Fact name="Expected" value={end.expected && <pre>{end.expected}</pre>} />
      <Fact name="Seen" value={end.seen && <pre>{end.seen}</pre>} />
      <Fact name="Nearest" value={end.nearest} />
      <Fact name="Candidates" value={end.candidates?.join("\n")} />
      <Fact name="Hint" value={end.hint} />
      <Fact name="Warnings" value={end.warnings?.join("\n")} tone="warn" />
    </>
  );
}

function RequestAtFault({ request, show }: { request: Request; show(): void }) {
  const { method, url, status, error, refusal, request_body, response_body } = request;
  const line = `${method} ${pathOf(url)} → ${status ?? error}${refusal ? `, saying ${refusal}` : ""}`;
  const link = (
    <button type="button" class="link" title="Show in the timeline" onClick={show}>
      {line}
    </button>
  );
  const onOneLine = (body: string) => <pre>{pretty(body).replace(/\n */g, " ")}</pre>;
  return (
    <>
      <Fact name="Request" value={hasFailed(request) ? link : line} tone={hasFailed(request) ? "bad" : undefined} />
      <Fact name="Sent" value={request_body && onOneLine(request_body)} />
      <Fact name="Received" value={response_body && onOneLine(response_body)} />
    </>
  );
}

/** Since the last step that acted: the requests that the failure names or that failed, and the errors that it does not show. */
function cluesFor(trace: Trace, { event, end }: FailedRow) {
  const acted = trace.rows.findLast(
    (row) => row.event.type === "step_started" && row.event.seq <= event.seq && !looking.includes(row.event.kind),
  );
  const within = ({ seq }: TraceEvent) => seq > (acted?.event.seq ?? 0) && seq < end.seq;
  const said = [end.error, end.expected, end.seen].join("\n");
  const isNamed = ({ method, url }: Request) => said.includes(`${method} ${pathOf(url).split("?")[0]}`);
  const rank = (request: Request) =>
    (hasFailed(request) ? 2 : 0) + Number(isNamed(request) && request.method !== "GET");
  const requests = trace.requests.filter((request) => within(request) && rank(request) > 0);
  const errors = trace.logs.filter((log) => within(log) && isError(log) && !said.includes(log.text));
  return {
    requests: requests.sort((a, b) => rank(b) - rank(a)).slice(0, mostClues),
    errors: errors.slice(0, mostClues),
  };
}
