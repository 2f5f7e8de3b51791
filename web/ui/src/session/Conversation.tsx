import { useRef, useState } from "preact/hooks";
import { Button } from "../common/Button.tsx";
import { submitOnEnter } from "../common/forms.ts";
import { useNow } from "../common/hooks.ts";
import { Icon } from "../common/Icon.tsx";
import { isBusy } from "../common/Status.tsx";
import { duration, pretty, words } from "../format.ts";
import type { Approval, Waiting } from "../wire.ts";
import type { Feed } from "./feed.ts";
import type { View } from "./view.ts";

export function Composer({ feed, session, cursor }: View) {
  const [text, setText] = useState("");
  const [sending, setSending] = useState(false);
  const ready = text.trim() !== "" && !sending;
  const send = async (event: Event) => {
    event.preventDefault();
    if (!ready) return;
    setSending(true);
    if (await feed.post(["messages"], { text })) {
      setText((now) => (now === text ? "" : now));
      cursor.select();
    }
    setSending(false);
  };
  return (
    <form class="composer" onSubmit={send}>
      <textarea
        rows={1}
        aria-label="Message to the model"
        placeholder={isBusy(session) ? "Tell the model something…" : "Give the model a task…"}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={submitOnEnter}
      />
      <Button look="bare" icon="send" label="Send" disabled={!ready} />
    </form>
  );
}

/** A test's call for a person: to do a step by hand, or to look into a failure. */
export function WaitingCard({ feed, session, waiting }: View & { waiting: Waiting }) {
  const byHand = waiting.kind === "by_hand";
  const free = !session.taken_over;
  return (
    <section class="approval busy" aria-labelledby="waiting">
      <h2 id="waiting">
        <Icon name="hand" />
        {byHand ? "Do this step by hand" : "This test is held for you"}
      </h2>
      <div class="question">
        <p role="alert">{waiting.text}</p>
      </div>
      <div class="answers">
        {free && (
          <Button once look="primary" label={byHand ? "Do it" : "Use the page"} onClick={() => feed.takeOver()} />
        )}
        {(free || feed.held) && (
          <Button
            once
            look={feed.held ? "primary" : undefined}
            label={byHand ? "Step done" : "Go on"}
            onClick={() => feed.finishWait(waiting)}
          />
        )}
      </div>
    </section>
  );
}

export function ApprovalCard({ feed, approval }: { feed: Feed; approval: Approval }) {
  const reason = useRef<HTMLInputElement>(null);
  const now = useNow(Boolean(approval.expires));
  const answer = (approve: boolean) =>
    feed.post(["approvals", approval.approval], { approve, reason: reason.current?.value });
  return (
    <section class="approval warn" aria-label={`Approval: ${approval.summary}`}>
      <h2>
        <Icon name="shield" />
        {words(approval.kind)}
        {approval.expires && <span class="left">{duration(Date.parse(approval.expires) - now)} left</span>}
      </h2>
      <div class="question">
        <p role="alert">{approval.summary}</p>
        {approval.detail && <pre>{pretty(approval.detail)}</pre>}
      </div>
      <div class="answers">
        <input ref={reason} aria-label="Reason" placeholder="Reason (optional)" />
        <Button once label="Deny" onClick={() => answer(false)} />
        <Button once look="primary" label="Approve" onClick={() => answer(true)} />
      </div>
    </section>
  );
}
