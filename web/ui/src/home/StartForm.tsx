import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api.ts";
import { Button } from "../common/Button.tsx";
import { submitOnEnter } from "../common/forms.ts";
import { Icon } from "../common/Icon.tsx";
import { Banner } from "../common/TopBar.tsx";
import { href } from "../route.ts";
import { stored } from "../storage.ts";
import type { Info, Session } from "../wire.ts";

const lastURL = stored("url");

function request(form: FormData) {
  const text = (name: string) => String(form.get(name) ?? "").trim() || undefined;
  return {
    task: text("task"),
    url: text("url"),
    display: text("display"),
    max_turns: Number(text("max_turns")) || undefined,
    secrets: form.getAll("secret"),
    paused: form.has("paused"),
  };
}

export function StartForm({ info }: { info: Info }) {
  const [hasTask, setHasTask] = useState(false);
  const [starting, setStarting] = useState(false);
  const [error, setError] = useState<string>();

  const start = async (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (starting) return;
    const body = request(new FormData(event.currentTarget));
    lastURL.set(body.url === info.url ? "" : (body.url ?? ""));
    setStarting(true);
    setError(undefined);
    try {
      location.hash = href({ session: (await call<Session>("POST", "sessions", body)).id });
    } catch (failure) {
      setError((failure as Error).message);
      setStarting(false);
    }
  };

  const label = hasTask ? "Start task" : "Open browser";
  return (
    <form class="start card" aria-label="New session" onSubmit={start}>
      {info.task_error ? (
        <Banner tone="warn">Tasks cannot run: {info.task_error}</Banner>
      ) : (
        <textarea
          name="task"
          rows={2}
          aria-label="Task"
          placeholder="What should the model do? Leave this empty to drive the browser yourself."
          onInput={(event) => setHasTask(event.currentTarget.value.trim() !== "")}
          onKeyDown={submitOnEnter}
        />
      )}
      <div class="start-row">
        <label class="with-icon">
          <Icon name="globe" />
          <input
            name="url"
            aria-label="Start URL"
            placeholder="http://localhost:3000"
            defaultValue={lastURL.get() || info.url}
            spellcheck={false}
            required
          />
        </label>
        <Button look="primary" icon="play" label={starting ? "Starting…" : label} disabled={starting} />
      </div>
      <Options info={info} hasTask={hasTask} />
      {error && <Banner tone="bad">{error}</Banner>}
    </form>
  );
}

function Options({ info, hasTask }: { info: Info; hasTask: boolean }) {
  return (
    <details>
      <summary>Options</summary>
      <div class="options">
        <label class="field">
          Display <input name="display" placeholder={info.display} />
        </label>
        {hasTask && (
          <label class="field">
            Turn limit <input name="max_turns" type="number" min="1" />
          </label>
        )}
        <div class="checks">
          {hasTask && (
            <label>
              <input name="paused" type="checkbox" /> Start paused
            </label>
          )}
          {info.secrets?.map((name) => (
            <label key={name}>
              <input name="secret" type="checkbox" value={name} defaultChecked /> Offer <code>{name}</code>
            </label>
          ))}
        </div>
      </div>
    </details>
  );
}
