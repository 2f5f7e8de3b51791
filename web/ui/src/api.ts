import { exported } from "./exported.ts";
import { stored } from "./storage.ts";
import type { Session } from "./wire.ts";

const timeLimit = 120_000; // starting a session can wait for its app to come up

/** The token. It is never put in a cookie, which an app on another port of this host would be sent. */
export const token = stored("token");

/** Fires "refused" when the server does not accept the token. */
export const credential = new EventTarget();

/** Knows whether the server answered last time, and fires "change" when that changes. */
export const server = Object.assign(new EventTarget(), { reachable: true });

export function setReachable(reachable: boolean): void {
  if (server.reachable === reachable) return;
  server.reachable = reachable;
  server.dispatchEvent(new Event("change"));
}

export const unreachable = "Pillion cannot be reached.";

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server was not reached. */
    readonly status = 0,
  ) {
    super(message);
  }
}

async function send(method: string, path: string, body?: object): Promise<Response> {
  const sent = token.get();
  const response = await fetch(`v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${sent}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(timeLimit),
  }).catch(() => undefined);
  // A proxy answers in place of a server that is down, but not with a problem document.
  const byProxy = response && response.status >= 500 && !response.headers.get("Content-Type")?.includes("problem");
  setReachable(Boolean(response) && !byProxy);
  if (!response || byProxy) throw new ApiError(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && sent === token.get()) credential.dispatchEvent(new Event("refused"));
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `The server answered ${response.status}.`, response.status);
}

export async function call<T>(method: string, path: string, body?: object): Promise<T> {
  return (await send(method, path, body)).json();
}

export const sessionPath = (id: string, ...rest: string[]) =>
  ["sessions", id, ...rest].map(encodeURIComponent).join("/");

/** The address of a screenshot, or of its thumbnail if a width is given. */
export function imageURL(session: Pick<Session, "id" | "image_key">, image: string, width?: number): string {
  if (exported) return `images/${encodeURIComponent(image)}`;
  const query = new URLSearchParams({ key: session.image_key, ...(width && { width: String(width) }) });
  return `v1/${sessionPath(session.id, "images", image)}?${query}`;
}

/** Saves a file that needs the token. It is retyped as plain bytes, so that it can never open as a page here. */
export async function save(path: string, name: string): Promise<void> {
  const bytes = new Blob([await (await send("GET", path)).blob()], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(bytes), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), timeLimit);
}
