import { Button } from "../common/Button.tsx";
import { isBusy } from "../common/Status.tsx";
import type { View } from "./view.ts";

export function Controls(view: View) {
  const { feed, session } = view;
  return (
    <div class="controls">
      {session.live && (feed.held ? <HandBack {...view} /> : <Steering {...view} />)}
      <Button
        look="bare"
        icon="download"
        label="Download the trace"
        onClick={() => feed.save(["trace.zip"], `${session.id}.zip`)}
      />
    </div>
  );
}

function HandBack({ feed }: View) {
  return (
    <Button
      look="primary"
      icon="hand"
      label="Hand back"
      hint="Hand back (F8)"
      onClick={() => feed.stream.send({ type: "hand_back" })}
    />
  );
}

function Steering({ feed, session, cursor }: View) {
  const paused = session.status === "paused";
  const taken = session.taken_over;
  const takeOver = () => {
    cursor.select();
    feed.stream.send({ type: "take_over" });
  };
  return (
    <>
      {isBusy(session) ? (
        <>
          {!feed.trace.errand && (
            <>
              <Button
                icon={paused ? "play" : "pause"}
                label={paused ? "Resume" : "Pause"}
                disabled={taken}
                onClick={() => feed.post([paused ? "resume" : "pause"])}
              />
              <Button
                icon="step"
                label="Step"
                hint="Run one action, then pause again"
                disabled={taken || !paused}
                onClick={() => feed.post(["advance"])}
              />
            </>
          )}
          <Button icon="stop" label="Stop" hint="Stop the task" onClick={() => feed.post(["stop"])} />
        </>
      ) : (
        <Button
          icon="power"
          label="End session"
          hint="Close the browser. The trace stays."
          onClick={() => feed.end()}
        />
      )}
      <Button
        icon="hand"
        label="Take over"
        hint="Use the page with your own mouse and keys"
        disabled={taken || feed.connection !== "open"}
        onClick={takeOver}
      />
    </>
  );
}
