import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import { credential, token } from "./api.ts";
import { useListener, usePolled } from "./common/hooks.ts";
import { watchPictures } from "./common/pictures.ts";
import { applyTheme } from "./common/TopBar.tsx";
import { exported } from "./exported.ts";
import { Home } from "./home/Home.tsx";
import { Unlock } from "./home/Unlock.tsx";
import { type Route, useRoute } from "./route.ts";
import { SessionPage } from "./session/SessionPage.tsx";
import type { Info } from "./wire.ts";

function App() {
  const route = useRoute();
  const [tried, setTried] = useState<{ token: string; refused: boolean }>();
  useListener(credential, "refused", () => setTried({ token: token.get(), refused: true }));
  const refused = tried?.refused && tried.token === token.get();
  if (token.get() && !refused) return <Pages key={token.get()} route={route} />;
  const unlock = (value: string) => {
    token.set(value);
    setTried({ token: value, refused: false });
  };
  return <Unlock refused={Boolean(refused)} onToken={unlock} />;
}

function ExportedTrace({ id }: { id: string }) {
  const { seq } = useRoute();
  const route = useMemo(() => ({ session: id, seq }), [id, seq]);
  return <SessionPage id={id} route={route} />;
}

function Pages({ route }: { route: Route }) {
  const { data: info } = usePolled<Info>("info", 3000);
  if (!route.session) return <Home info={info} route={route} />;
  return <SessionPage key={route.session} id={route.session} route={route} info={info} />;
}

watchPictures();
applyTheme();
render(exported ? <ExportedTrace id={exported.session.id} /> : <App />, document.body);
