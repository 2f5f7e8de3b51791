/** A setting that outlives the page. It is kept per path, since a proxy may serve several Pillions from one origin. */
export function stored(name: string) {
  const key = `pillion:${location.pathname}:${name}`;
  let value = attempt(() => localStorage.getItem(key)) ?? "";
  return {
    get: () => value,
    set(next: string) {
      value = next;
      attempt(() => localStorage.setItem(key, next));
    },
  };
}

/** Names this tab to the server. It outlives a reload, so that whoever had the mouse and keys gets them back. */
export const tabID = attempt(() => sessionStorage.getItem("pillion:tab")) ?? randomID();
attempt(() => sessionStorage.setItem("pillion:tab", tabID));

// crypto.randomUUID is missing where the dashboard is served over plain HTTP.
function randomID(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

// Storage throws where the browser forbids it. The setting then lasts as long as the page.
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
