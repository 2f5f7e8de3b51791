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

// Storage throws where the browser forbids it. The setting then lasts as long as the page.
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
