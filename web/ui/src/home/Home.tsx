import { usePolled, useTitle } from "../common/hooks.ts";
import { needsPerson, statusText } from "../common/Status.tsx";
import { Banner, TopBar } from "../common/TopBar.tsx";
import type { Route } from "../route.ts";
import type { Info, SessionList, SuiteProgress } from "../wire.ts";
import { History } from "./History.tsx";
import { StartForm } from "./StartForm.tsx";
import { Suite } from "./Suite.tsx";
import { Wall } from "./Wall.tsx";
import { Welcome } from "./Welcome.tsx";

export function Home({ info, route }: { info?: Info; route: Route }) {
  const live = usePolled<SessionList>("sessions?live=true&limit=100", 1000);
  const total = usePolled<SessionList>("sessions?limit=1").data?.total;
  const suite = usePolled<SuiteProgress>(info?.read_only ? "suite" : undefined, 1000).data;
  const sessions = live.data?.sessions ?? [];
  const waiting = live.error ? [] : sessions.filter(needsPerson);
  useTitle(waiting[0] ? `(${waiting.length}) ${statusText(waiting[0])} · Pillion` : "Pillion");
  return (
    <>
      <TopBar>
        <span class="version">{info?.version}</span>
      </TopBar>
      <main>
        <h1 class="unseen">Sessions</h1>
        {live.error && <Banner tone="bad">{live.error.message} Trying again…</Banner>}
        {info?.notice && <Banner tone="busy">{info.notice}</Banner>}
        <div class="home">
          {info && !info.read_only && <StartForm info={info} />}
          {suite && <Suite suite={suite} />}
          {sessions.length > 0 && <Wall sessions={sessions} />}
          {info && !suite && total === 0 && sessions.length === 0 && <Welcome info={info} />}
          {Boolean(total) && <History address={route.search} />}
        </div>
      </main>
    </>
  );
}
