import { useEffect, useState } from "preact/hooks";
import { token } from "./api.ts";

/** Where the viewer is. It lives in the fragment, which no path prefix can disturb. */
export interface Route {
  session?: string;
  seq?: number;
}

export function href({ session, seq }: Route): string {
  if (!session) return "#/";
  return `#/sessions/${encodeURIComponent(session)}${seq ? `/${seq}` : ""}`;
}

/** Reads the route. A token in the link is stored, and taken out of the address bar and the history. */
function readRoute(): Route {
  const link = new URLSearchParams(location.hash.slice(1));
  const given = link.get("token");
  if (given) {
    token.set(given);
    history.replaceState(null, "", href({ session: link.get("session") ?? undefined }));
  }
  const [, session, seq] = /^#\/sessions\/([^/]+)(?:\/(\d+))?/.exec(location.hash) ?? [];
  return { session, seq: Number(seq) || undefined };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const follow = () => setRoute(readRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
