import { server } from "../api.ts";
import { Button } from "../common/Button.tsx";
import { isBusy } from "../common/Status.tsx";
import { exported } from "../exported.ts";
import type { View } from "./view.ts";

export function Controls(view: View) {
  const { feed, session } = view;
  if (exported || !server.reachable) return <div class="controls" />;
  return (
    <div class="controls">
      {session.live && feed.connection === "open" && (feed.held ? <HandBack {...view} /> : <Steering {...view} />)}
      <Button
        look="bare"
        icon="download"
        label="Download the trace"
        onClick={() => feed.save(["trace.zip"], `${session.id}.zip`)}
      />
    </div>
  );
}

function HandBack({ feed, session, editor }: View) {
  const handBack = () => feed.stream.send({ type: "hand_back" });
  // Someone who records a test took the page from nobody. Letting go of it brings back the picture of each step.
  if (session.waiting?.kind === "recording") {
    return <Button once label="Show the trace" hint="Stop using the page (F8)" onClick={handBack} />;
  }
  return (
    <Button
      once
      look={editor ? undefined : "primary"}
      icon="hand"
      label="Hand back"
      hint="Hand back (F8)"
      onClick={handBack}
    />
  );
}

/** The controls that apply just now. */
function Steering({ feed, session, cursor }: View) {
  const { status, taken_over, waiting } = session;
  const busy = isBusy(session);
  const pausable = busy && !taken_over && !waiting;
  // A take-over shows as a pause even if nothing runs.
  const stoppable = busy && !session.editable && (!taken_over || session.busy_since || waiting);
  const takeOver = () => {
    cursor.select();
    feed.takeOver();
  };
  return (
    <>
      {pausable && status === "paused" && (
        <>
          <Button
            icon="step"
            label="Step"
            hint="Run one action, then pause again"
            onClick={() => feed.post(["advance"])}
          />
          <Button once icon="play" label="Resume" onClick={() => feed.post(["resume"])} />
        </>
      )}
      {pausable && status === "running" && (
        <Button once icon="pause" label="Pause" onClick={() => feed.post(["pause"])} />
      )}
      {stoppable && <Button once icon="stop" label="Stop" onClick={() => feed.post(["stop"])} />}
      {!busy && (
        <Button
          once
          icon="power"
          label="End session"
          hint="Close the browser. The trace stays."
          onClick={() => feed.end()}
        />
      )}
      {feed.trace.browser && !taken_over && (
        <Button
          once
          icon="hand"
          label={waiting?.kind === "recording" ? "Use the page" : "Take over"}
          hint="Use the page with your own mouse and keys"
          onClick={takeOver}
        />
      )}
    </>
  );
}
