import { useEffect, useRef, useState } from "preact/hooks";
import { call, imageURL } from "../api.ts";
import { Button } from "../common/Button.tsx";
import { Banner } from "../common/TopBar.tsx";
import type { Change, Review } from "../wire.ts";

/** Shows how a test's recording would change, and takes the change if the person agrees. */
export function ReviewDialog({ index, name, close }: { index: number; name?: string; close(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [review, setReview] = useState<Review>();
  const [error, setError] = useState<string>();
  const path = `suite/tests/${index}`;
  const fail = (failure: Error) => setError(failure.message);
  useEffect(() => {
    dialog.current?.showModal();
    call<Review>("GET", `${path}/review`).then(setReview, fail);
  }, [path]);
  return (
    <dialog ref={dialog} class="review card" aria-labelledby="review" onClose={close}>
      <h2 id="review">Accept the new recording of “{name}”?</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a panel that scrolls must be reachable by keyboard */}
      <div class="scroll" tabIndex={0}>
        {review?.steps.map((change, i) => (
          <ChangedStep key={i} change={change} />
        ))}
        {review && (
          <div class="pair">
            <Lines tone="bad" title="The recording loses" lines={review.before} />
            <Lines tone="good" title="It gains" lines={review.after} />
          </div>
        )}
      </div>
      {error && <Banner tone="bad">{error}</Banner>}
      <div class="answers">
        <Button label="Not now" onClick={close} />
        <Button
          once
          look="primary"
          label="Accept"
          disabled={!review}
          onClick={() => call("POST", `${path}/accept`).then(close, fail)}
        />
      </div>
    </dialog>
  );
}

function ChangedStep({ change: { title, reason, effects = [], pictures = [] } }: { change: Change }) {
  return (
    <section>
      <h3>{title}</h3>
      <p class="soft">{reason}</p>
      <div class="pair">
        {pictures.map(({ label, session, image, image_key }) => (
          <figure key={label}>
            <figcaption>{label}</figcaption>
            <img src={imageURL({ id: session, image_key }, image)} alt={`The page: ${label}`} />
          </figure>
        ))}
      </div>
      {effects.length > 0 && (
        <div class="pair">
          <Lines tone="plain" title="Recorded write" lines={effects.map(({ recorded }) => recorded ?? "–")} />
          <Lines tone="plain" title="Seen now" lines={effects.map(({ seen }) => seen ?? "–")} />
        </div>
      )}
    </section>
  );
}

function Lines({ tone, title, lines }: { tone: string; title: string; lines: string[] }) {
  return (
    <figure class={tone}>
      <figcaption>{title}</figcaption>
      <pre>{lines.join("\n") || "Nothing"}</pre>
    </figure>
  );
}
