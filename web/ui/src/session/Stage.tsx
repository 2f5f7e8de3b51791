import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { imageURL } from "../api.ts";
import { Choice } from "../common/Button.tsx";
import { useShortcuts } from "../common/hooks.ts";
import { Icon } from "../common/Icon.tsx";
import { LiveCanvas } from "../common/LiveCanvas.tsx";
import { Picker } from "../editor/Picker.tsx";
import type { Action } from "../wire.ts";
import { Marks, Pointer } from "./Marks.tsx";
import { TakeOver } from "./TakeOver.tsx";
import { type Moment, moments, type Shot, shotOf } from "./trace.ts";
import type { View } from "./view.ts";

export function Stage({ feed, session, cursor, editor }: View) {
  const [moment, setMoment] = useState<Moment>("Action");
  useShortcuts(Object.fromEntries(moments.map((moment, i) => [i + 1, () => setMoment(moment)])));
  const { trace } = feed;
  const { row } = cursor;
  const shot = row ? shotOf(row, moment) : trace.shot;
  const live = !row && session.live;
  const { width, height } = session.display;
  const act = feed.held ? (action: Action) => feed.stream.send({ type: "input", action }) : undefined;

  return (
    <section class="stage" aria-label="Browser">
      <div class="toolbar">
        <Address shot={shot} onOpen={act && ((url) => act({ type: "goto", url }))} />
        {row?.after && <Choice label="Moment" options={moments} value={moment} onChange={setMoment} />}
        {feed.held ? (
          <span class="soft">You have the mouse and keys</span>
        ) : (
          <button
            type="button"
            class={`button follow ${session.live ? "live" : ""}`}
            aria-pressed={!row}
            onClick={() => cursor.select()}
          >
            {session.live ? "Live" : "Latest"}
          </button>
        )}
      </div>
      <div class="backdrop">
        <div class="screen" style={{ "--width": width, "--height": height }}>
          {shot ? (
            <img src={imageURL(session, shot.image)} alt={`The page: ${shot.title ?? shot.url}`} />
          ) : (
            <p class="soft">No picture yet</p>
          )}
          {live && feed.connection === "open" && <LiveCanvas stream={feed.stream} frames="full" />}
          <svg class={live ? "marks fading" : "marks"} viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
            {row?.event.type === "action_started" && moment === "Action" && !row.unseen && (
              <Marks key={row.event.seq} acted={row.event} />
            )}
            {live && !feed.held && trace.action && <Marks key={trace.action.seq} acted={trace.action} />}
            {live && !feed.held && trace.pointer && <Pointer at={trace.pointer} />}
          </svg>
          {feed.held && !editor?.pointing && <TakeOver stream={feed.stream} display={session.display} />}
          {editor?.pointing && <Picker editor={editor} display={session.display} act={act} />}
        </div>
      </div>
    </section>
  );
}

/** The page's address. It is text and never a link, since the page chose it. */
function Address({ shot, onOpen }: { shot?: Shot; onOpen?: (url: string) => void }) {
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    onOpen?.(String(new FormData(event.currentTarget).get("url")));
  };
  return (
    <form class="address with-icon" title={shot?.title} onSubmit={submit}>
      <Icon name="globe" />
      <input
        key={shot?.url}
        name="url"
        aria-label="Address"
        defaultValue={shot?.url}
        readOnly={!onOpen}
        spellcheck={false}
        autocomplete="off"
      />
    </form>
  );
}
