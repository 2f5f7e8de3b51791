import { Icon, type IconName } from "../common/Icon.tsx";
import type { Info } from "../wire.ts";

/** What is shown before there is any session: the ways to get one. */
export function Welcome({ info }: { info: Info }) {
  const app = info.url ?? "http://localhost:3000";
  const here = new URL(".", location.href).href;
  const bearer = `"Authorization: Bearer $PILLION_TOKEN"`;
  return (
    <section class="welcome">
      <h2>No sessions yet</h2>
      <p class="soft">
        A session is one fresh browser, driven by a model, by your code or by you. Watch it here, step in when you like,
        and go through every step afterwards.
      </p>
      <div class="ways">
        {!info.read_only && (
          <>
            <Way icon="network" title="Call the API from any language">
              {`curl ${here}v1/sessions \\\n  -H ${bearer} \\\n  --json '{"url": "${app}", "task": "Buy a blue mug"}'`}
            </Way>
            <Way icon="spark" title="Give your coding agent a browser, over MCP">
              {`URL     ${here}mcp\nHeader  Authorization: Bearer <your token>`}
            </Way>
          </>
        )}
        <Way icon="terminal" title="Run a task, record a test, or run your tests">
          {`pillion run --url ${app} --watch "Buy a blue mug"\npillion record checkout.test.yaml --url ${app}\npillion test --watch`}
        </Way>
        <Way icon="play" title="See it work on a built-in shop, with no key">
          pillion demo
        </Way>
      </div>
    </section>
  );
}

function Way({ icon, title, children }: { icon: IconName; title: string; children: string }) {
  return (
    <div class="card">
      <h3>
        <Icon name={icon} />
        {title}
      </h3>
      <pre>{children}</pre>
    </div>
  );
}
