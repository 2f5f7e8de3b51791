import { type Tone, toneOf } from "../common/Status.tsx";
import { count, words } from "../format.ts";
import { href } from "../route.ts";
import type { SuiteProgress, SuiteTest } from "../wire.ts";

// What needs a look comes first.
const order = ["failed", "error", "healed", "flaky", "running", "passed", "skipped", "waiting"];

const tone = (status: string): Tone => (status === "running" ? "busy" : toneOf(status));

export function Suite({ suite: { done, tests } }: { suite: SuiteProgress }) {
  const groups = order
    .map((status) => ({ status, tests: tests.filter((test) => test.status === status) }))
    .filter((group) => group.tests.length > 0);
  const finished = tests.filter(({ status }) => status !== "waiting" && status !== "running").length;
  return (
    <section class="suite card" aria-labelledby="suite">
      <div class="suite-head">
        <h2 id="suite">
          {done ? `${count(tests.length, "test")} finished` : `${finished} of ${count(tests.length, "test")}`}
        </h2>
        {groups.map(({ status, tests }) => (
          <span key={status} class={`status ${tone(status)}`}>
            {tests.length} {status}
          </span>
        ))}
      </div>
      <div class="progress">
        {groups.map(({ status, tests }) => (
          <span key={status} class={tone(status)} style={{ flexGrow: tests.length }} />
        ))}
      </div>
      <ul>
        {groups
          .flatMap((group) => group.tests)
          .map((test) => (
            <Test key={tests.indexOf(test)} test={test} />
          ))}
      </ul>
    </section>
  );
}

function Test({ test: { name, file, status, session } }: { test: SuiteTest }) {
  return (
    <li>
      <a href={session && href({ session })}>
        <span class={`status ${tone(status)}`}>{words(status)}</span>
        <strong class="clip">{name}</strong>
        <span class="clip soft">{file}</span>
      </a>
    </li>
  );
}
