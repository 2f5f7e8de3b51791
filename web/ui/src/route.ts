import { useEffect, useState } from "preact/hooks";
import { token } from "./api.ts";

/** Where the viewer is. It lives in the fragment, which no path prefix can disturb. */
export interface Route {
  session?: string;
  seq?: number;
  /** What the history on the home page is narrowed to. */
  search?: URLSearchParams;
}

export function href({ session, seq, search }: Route): string {
  if (!session) return search?.size ? `#/?${search}` : "#/";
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
  return { session, seq: Number(seq) || undefined, search: new URLSearchParams(location.hash.split("?")[1]) };
}

const addressDelay = 100; // browsers limit how often a page may change its address

/** Keeps the address in step with the viewer's place, without adding to the browser's history. */
export function useAddress(route: Route): void {
  const address = href(route);
  useEffect(() => {
    const from = location.hash;
    const timer = setTimeout(() => location.hash === from && history.replaceState(null, "", address), addressDelay);
    return () => clearTimeout(timer);
  }, [address]);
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
