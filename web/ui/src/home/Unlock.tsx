import type { TargetedSubmitEvent } from "preact";
import { Button } from "../common/Button.tsx";
import { useTitle } from "../common/hooks.ts";
import { Banner, TopBar } from "../common/TopBar.tsx";

export function Unlock({ refused, onToken }: { refused: boolean; onToken(token: string): void }) {
  useTitle("Pillion");
  const submit = (event: TargetedSubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get("token")).trim();
    onToken(new URLSearchParams(text.split("#")[1]).get("token") ?? text);
  };
  return (
    <>
      <TopBar />
      <main class="notice-page">
        <form class="card" onSubmit={submit}>
          <h1>This dashboard needs its token</h1>
          <p>
            Open the link that Pillion printed when it started, or paste that link or the value of{" "}
            <code>PILLION_TOKEN</code> here.
          </p>
          {refused && <Banner tone="bad">The token was refused. Unless one is set, each start makes a new one.</Banner>}
          <label class="field">
            Token
            <input name="token" type="password" autocomplete="off" required pattern="[ -~]+" />
          </label>
          <Button look="primary" label="Open the dashboard" />
        </form>
      </main>
    </>
  );
}
