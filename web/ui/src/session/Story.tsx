import { useEffect, useState } from "preact/hooks";
import { Choice } from "../common/Button.tsx";
import { EditorPanel } from "../editor/EditorPanel.tsx";
import { ApprovalCard, Composer, WaitingCard } from "./Conversation.tsx";
import { Timeline } from "./Timeline.tsx";
import type { View } from "./view.ts";

const panels = ["Test file", "Timeline"] as const;

/** The column beside the picture: what has happened, and what a person is asked for. */
export function Story({ canTalk, ...view }: View & { canTalk: boolean }) {
  const { feed, session, cursor, editor } = view;
  const { live, waiting, approvals = [] } = session;
  const [panel, setPanel] = useState<(typeof panels)[number]>("Test file");
  // Whoever opens a recording has come to use the page.
  useEffect(() => {
    if (waiting?.kind === "recording" && !session.taken_over) feed.takeOver();
  }, [waiting?.seq]);
  // A step is tried on the page as it is now, so that is what must be shown.
  useEffect(() => {
    if (editor?.busy) cursor.select();
  }, [editor?.busy]);

  return (
    <section class="story" aria-label="Timeline">
      {editor && <Choice label="Panel" options={panels} value={panel} onChange={setPanel} />}
      {editor && waiting && panel === "Test file" ? (
        <EditorPanel
          editor={editor}
          held={feed.held}
          takeOver={() => feed.takeOver()}
          typeSecret={(name) => feed.stream.send({ type: "input", action: { type: "type", text: `\${${name}}` } })}
          finish={() => feed.finishWait(waiting)}
        />
      ) : (
        <Timeline {...view} />
      )}
      {live && approvals.map((approval) => <ApprovalCard key={approval.approval} feed={feed} approval={approval} />)}
      {live && waiting && !session.editable && <WaitingCard {...view} waiting={waiting} />}
      {live && canTalk && <Composer {...view} />}
    </section>
  );
}
