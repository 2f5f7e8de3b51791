import { useState } from "preact/hooks";
import { call } from "../api.ts";
import { Button } from "../common/Button.tsx";
import { type Tone, toneOf } from "../common/Status.tsx";
import { Banner } from "../common/TopBar.tsx";
import { count, words } from "../format.ts";
import { href } from "../route.ts";
import type { SuiteProgress, SuiteTest } from "../wire.ts";
import { ReviewDialog } from "./Review.tsx";

// What needs a look comes first.
const order = [
  "waiting for you",
  "failed",
  "error",
  "changed",
  "unproven",
  "healed",
  "flaky",
  "running",
  "passed",
  "skipped",
  "queued",
];
const tones: Record<string, Tone> = { "waiting for you": "warn", running: "busy" };

const toneFor = (state: string) => tones[state] ?? toneOf(state);
const isOver = ({ status }: SuiteTest) => status !== "waiting" && status !== "running";

function stateOf({ status, needs_person }: SuiteTest): string {
  if (needs_person) return "waiting for you";
  return status === "waiting" ? "queued" : status;
}

export function Suite({ suite: { done, tests } }: { suite: SuiteProgress }) {
  const [error, setError] = useState<string>();
  const [reviewed, setReviewed] = useState<number>();
  const groups = order
    .map((state) => ({ state, tests: tests.filter((test) => stateOf(test) === state) }))
    .filter((group) => group.tests.length > 0);
  const finished = tests.filter(isOver).length;
  const command = (test: SuiteTest, name: string) =>
    call("POST", `suite/tests/${tests.indexOf(test)}/${name}`).then(
      () => setError(undefined),
      (failure: Error) => setError(failure.message),
    );
  const all = count(tests.length, "test");
  return (
    <section class="suite card" aria-labelledby="suite">
      <div class="suite-head">
        <h2 id="suite">{done && finished === tests.length ? `${all} finished` : `${finished} of ${all}`}</h2>
        {groups.map(({ state, tests }) => (
          <span key={state} class={`status ${toneFor(state)}`}>
            {tests.length} {state}
          </span>
        ))}
      </div>
      <div class="progress">
        {groups.map(({ state, tests }) => (
          <span key={state} class={toneFor(state)} style={{ flexGrow: tests.length }} />
        ))}
      </div>
      {error && <Banner tone="bad">{error}</Banner>}
      <ul>
        {groups
          .flatMap((group) => group.tests)
          .map((test) => (
            <li key={tests.indexOf(test)}>
              <Test test={test} />
              {test.offered && <Button label="Review" onClick={() => setReviewed(tests.indexOf(test))} />}
              {test.status === "running" && (
                <Button
                  once
                  look="bare"
                  icon="stop"
                  label={`Stop ${test.name}`}
                  onClick={() => command(test, "stop")}
                />
              )}
              {isOver(test) && (
                <Button
                  once
                  look="bare"
                  icon="retry"
                  label={`Run ${test.name} again`}
                  onClick={() => command(test, "run")}
                />
              )}
            </li>
          ))}
      </ul>
      {reviewed !== undefined && (
        <ReviewDialog index={reviewed} name={tests[reviewed]?.name} close={() => setReviewed(undefined)} />
      )}
    </section>
  );
}

function Test({ test }: { test: SuiteTest }) {
  const { name, file, line, detail, session } = test;
  return (
    <a href={session && href({ session })}>
      <span class={`status ${toneFor(stateOf(test))}`}>{words(stateOf(test))}</span>
      <span class="clip">
        <strong>{name}</strong> <span class="soft">{line ? `${file}:${line}` : file}</span>
      </span>
      {detail && <span class="clip detail">{detail}</span>}
    </a>
  );
}
