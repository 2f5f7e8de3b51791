import { Fragment } from "preact";
import { imageURL } from "../api.ts";
import { Button } from "../common/Button.tsx";
import { Fact } from "../common/Fact.tsx";
import { toneOf } from "../common/Status.tsx";
import { exported } from "../exported.ts";
import { between, cost, count, duration, moment, number, pretty, verbTitle, words } from "../format.ts";
import { href } from "../route.ts";
import type { Actor, Session, Target, TraceEvent, Usage } from "../wire.ts";
import { describe, nameOf } from "./describe.ts";
import { Failure, isFailure, Mismatch } from "./Failure.tsx";
import { Logs, RequestFacts, Requests } from "./Lists.tsx";
import type { Row } from "./trace.ts";
import type { View } from "./view.ts";

const actors: Record<Actor, string> = {
  pillion: "Pillion",
  model: "the model",
  caller: "an API caller",
  person: "a person",
  test: "the test",
};

const join = (...parts: unknown[]) => parts.filter(Boolean).join(" · ");

function usageText({ input_tokens, output_tokens, cached_tokens, reasoning_tokens }: Usage): string {
  const part = (n: number | undefined, name: string) => (n ? ` (${number(n)} ${name})` : "");
  return `${number(input_tokens)} tokens in${part(cached_tokens, "cached")}, ${number(output_tokens)} out${part(reasoning_tokens, "reasoning")}`;
}

const priced = (usd?: number) => usd !== undefined && cost(usd);

/** The session as a whole, shown while no row is selected. */
export function Overview({ feed, session }: View) {
  const { display } = session;
  // A test's tasks are its do steps, which the timeline shows in their places.
  const tasks = session.source === "test" ? [] : feed.trace.tasks;
  return (
    <div class="details">
      <dl class="facts">
        {tasks.map(({ text, result }, i) => (
          <Fragment key={i}>
            <Fact name={i === 0 ? "Task" : "Follow-up"} value={text} />
            <Fact name="Answer" value={result?.text} />
          </Fragment>
        ))}
        <Fact name="Error" value={session.error} tone="bad" />
        <Fact name="Start URL" value={session.start_url} />
      </dl>
      <dl class="facts">
        <Fact name="Model" value={join(session.model, session.mode === "simulator" && "simulated")} />
        <Fact
          name="Usage"
          value={
            session.turns > 0 && join(count(session.turns, "turn"), usageText(session.usage), priced(session.cost_usd))
          }
        />
        <Fact name="Browser" value={join(feed.trace.browser, `${display.width} × ${display.height}`)} />
        <Fact name="Started" value={join(moment(session.started), session.source)} />
        <Fact name="Session" value={session.id} />
      </dl>
    </div>
  );
}

/** All that is known about one row. */
export function Details({ row, ...view }: View & { row: Row }) {
  const { event, end, turn, after } = row;
  if (isFailure(row)) return <Failure {...view} row={row} />;
  const acts = event.type === "action_started" || event.type === "step_started";
  const { logs = [], requests = [] } = acts ? view.feed.trace.during(row) : {};
  const asked = turn?.ended;
  const notes = (event.type === "screenshot" ? event : after)?.notes ?? [];
  return (
    <div class="details">
      <dl class="facts">
        <StartFacts row={row} {...view} />
        {end && <EndFacts end={end} session={view.session} />}
        {row.told ? (
          <Fact name="Model told" value={row.told} />
        ) : (
          <Fact name="Notes" value={notes.map((note) => note.text).join("\n")} />
        )}
      </dl>
      <div>
        <dl class="facts">
          <Fact
            name="When"
            value={
              <>
                {duration(between(view.session.started, event.time))} after the start ·{" "}
                <a href={href({ session: view.session.id, seq: event.seq })}>Link to this step</a>
              </>
            }
          />
          <Fact
            name={`Turn ${asked?.turn}`}
            value={asked && join(duration(asked.duration_ms), usageText(asked.usage), priced(asked.cost_usd))}
          />
        </dl>
        {logs.length > 0 && <Logs {...view} logs={logs} />}
        {requests.length > 0 && <Requests {...view} requests={requests} />}
      </div>
    </div>
  );
}

function targetText({ role, name, label, test_id, context }: Target): string {
  const called = name || label;
  return join(
    [role, called && `“${called}”`].filter(Boolean).join(" "),
    context && `in “${context}”`,
    test_id && `test id ${test_id}`,
  );
}

function StartFacts({ row, feed }: View & { row: Row }) {
  const { event } = row;
  const { subject, text, tone } = describe(row);
  switch (event.type) {
    case "action_started": {
      const what =
        event.action.type === "type" || event.action.type === "scroll"
          ? `${event.action.type} ${subject}`
          : event.label;
      return (
        <>
          <Fact name="Action" value={join(what, `by ${actors[event.by]}`)} />
          <Fact name="Target" value={event.target && targetText(event.target)} />
        </>
      );
    }
    case "call_started":
      return (
        <>
          <Fact name="Tool" value={event.tool} />
          <Fact name="Input" value={event.input && <pre>{pretty(event.input)}</pre>} />
        </>
      );
    case "step_started":
      return (
        <>
          <Fact name={verbTitle(event.kind)} value={event.text} />
          <Fact name="File" value={event.file && `${event.file}:${event.line}`} />
        </>
      );
    case "approval_requested":
      return (
        <>
          <Fact name={words(event.kind)} value={event.summary} />
          <Fact name="Detail" value={event.detail && <pre>{pretty(event.detail)}</pre>} />
        </>
      );
    case "console":
    case "exception":
      return (
        <>
          <Fact name={words(event.type)} value={<pre>{event.text}</pre>} />
          <Fact name="Source" value={event.url} />
        </>
      );
    case "request":
      return (
        <>
          <Fact name="Request" value={join(event.method, event.status, duration(event.duration_ms))} tone="bad" />
          <RequestFacts request={event} />
        </>
      );
    case "download":
      if (exported) return <Fact name="Downloaded" value={`downloads/${event.name}, beside this page`} />;
      return (
        <Fact
          name="Downloaded"
          value={
            <Button
              icon="download"
              label={subject ?? ""}
              onClick={() => feed.save(["downloads", event.name], event.name)}
            />
          }
        />
      );
    case "task_ended":
      return (
        <Fact name={nameOf(row)} value={text || event.result.text || "–"} tone={tone === "bad" ? tone : undefined} />
      );
    default:
      return subject || text ? (
        <Fact name={nameOf(row)} value={join(subject, text)} />
      ) : (
        <Fact name="Event" value={nameOf(row)} />
      );
  }
}

function EndFacts({ end, session }: { end: NonNullable<Row["end"]>; session: Session }) {
  switch (end.type) {
    case "action_ended":
      return <ActionFacts end={end} />;
    case "call_ended":
      return (
        <>
          <Fact name={end.skipped ? "Not run" : "Error"} value={end.error} tone="bad" />
          <Fact name="Output" value={end.output && <pre>{pretty(end.output)}</pre>} />
          <Fact
            name="Images"
            value={end.images?.map((image) => (
              <img key={image} src={imageURL(session, image)} alt="Returned by the tool" />
            ))}
          />
        </>
      );
    case "approval_answered":
      return <Fact name="Answer" value={join(end.approved ? "Approved" : "Denied", end.reason)} />;
    case "step_ended":
      return (
        <>
          <Fact name="Verdict" value={join(words(end.outcome), end.error)} tone={toneOf(end.outcome)} />
          <Mismatch end={end} />
        </>
      );
  }
}

function ActionFacts({ end }: { end: TraceEvent<"action_ended"> }) {
  const waits = end.waited?.map((wait, i) => (
    <li key={i}>
      <span class="clip" title={wait.detail}>
        {words(wait.kind)} <span class="soft">{wait.detail}</span>
      </span>
      <span class="bar" style={{ "--part": wait.duration_ms / Math.max(1, end.duration_ms) }} />
      <span>{duration(wait.duration_ms)}</span>
    </li>
  ));
  return (
    <>
      <Fact name="Error" value={end.error} tone="bad" />
      <Fact
        name="Took"
        value={join(
          duration(end.duration_ms),
          end.settle_ms && `${duration(end.settle_ms)} of it for the page to settle`,
        )}
      />
      <Fact name="Waited for" value={waits && <ul class="waits">{waits}</ul>} />
      <Fact name="Warning" value={end.capped && "The page was still busy when the wait ended."} tone="warn" />
    </>
  );
}
