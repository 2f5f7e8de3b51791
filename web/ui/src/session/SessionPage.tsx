import { Button } from "../common/Button.tsx";
import { useReachable, useTitle } from "../common/hooks.ts";
import { Elapsed, Status, statusText } from "../common/Status.tsx";
import { Banner, TopBar } from "../common/TopBar.tsx";
import { useEditor } from "../editor/editor.ts";
import { cost, count, sessionTitle, tokens } from "../format.ts";
import type { Route } from "../route.ts";
import type { Info, Session } from "../wire.ts";
import { Controls } from "./Controls.tsx";
import { useCursor } from "./cursor.ts";
import { Filmstrip } from "./Filmstrip.tsx";
import { type Feed, useFeed } from "./feed.ts";
import { Inspector } from "./Inspector.tsx";
import { Shortcuts } from "./Shortcuts.tsx";
import { Stage } from "./Stage.tsx";
import { Story } from "./Story.tsx";

export function SessionPage({ id, route, info }: { id: string; route: Route; info?: Info }) {
  const feed = useFeed(id);
  const cursor = useCursor(feed.trace, route);
  const { session } = feed;
  const editor = useEditor(id, Boolean(session?.editable), (error) => feed.report(error));
  const reachable = useReachable();
  useTitle(session ? `${statusText(session)} · ${sessionTitle(session)} · Pillion` : "Pillion");
  if (!session || !feed.loaded || feed.missing) return <NotLoaded feed={feed} />;

  // Whoever has the mouse and keys must see the page as it is now.
  const view = {
    feed,
    session,
    editor,
    cursor: feed.held || editor?.pointing ? { ...cursor, row: undefined } : cursor,
  };
  const notice = session.notice ?? info?.notice;
  return (
    <div class={`session ${feed.held ? "held" : ""} ${editor ? "editing" : ""}`}>
      <TopBar>
        <Heading session={session} />
        <Controls {...view} />
        <Shortcuts {...view} />
      </TopBar>
      <main>
        <div class="banners">
          {notice && <Banner tone="busy">{notice}</Banner>}
          {feed.connection === "lost" && session.status !== "ended" && (
            <Banner tone="warn">The connection was lost. Reconnecting…</Banner>
          )}
          {!reachable && session.status === "ended" && (
            <Banner tone="plain">
              <span>
                Pillion has exited, so some pictures may be missing. Run <code>pillion view</code> to see the whole
                trace.
              </span>
            </Banner>
          )}
          {feed.error && (
            <Banner tone="bad">
              <span>{feed.error}</span>
              <Button look="bare" icon="cross" label="Dismiss" onClick={() => feed.report()} />
            </Banner>
          )}
        </div>
        <Stage {...view} />
        {!feed.held && <Filmstrip {...view} />}
        <Story {...view} canTalk={Boolean(info && !info.task_error) && session.source !== "test"} />
        {!feed.held && <Inspector {...view} />}
      </main>
    </div>
  );
}

function Heading({ session }: { session: Session }) {
  return (
    <div class="heading">
      <h1 class="clip" title={sessionTitle(session)}>
        {sessionTitle(session)}
      </h1>
      <span role="status">
        <Status session={session} />
      </span>
      <ul class="totals soft">
        <li>
          <Elapsed session={session} />
        </li>
        <li>{count(session.actions, "action")}</li>
        {session.turns > 0 && <li>{tokens(session.usage)} tokens</li>}
        {session.cost_usd !== undefined && <li>{cost(session.cost_usd)}</li>}
      </ul>
    </div>
  );
}

function NotLoaded({ feed }: { feed: Feed }) {
  return (
    <>
      <TopBar />
      <main class="notice-page">
        {feed.missing ? (
          <div class="card">
            <h1>There is no such session</h1>
            <p>Its trace may have been pruned, or the link may be for another Pillion.</p>
            <a href="#/">See all sessions</a>
          </div>
        ) : (
          <p class="loading soft" role="status">
            {feed.connection === "lost" ? "Pillion cannot be reached. Trying again…" : "Loading…"}
          </p>
        )}
      </main>
    </>
  );
}
