import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call, server } from "../api.ts";

/** Calls a function for each event of a target, while the component is mounted. */
export function useListener<E extends Event>(target: EventTarget, type: string, listener: (event: E) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const handle = (event: Event) => latest.current(event as E);
    target.addEventListener(type, handle);
    return () => target.removeEventListener(type, handle);
  }, [target, type]);
}

export function usePageVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useListener(document, "visibilitychange", () => setVisible(!document.hidden));
  return visible;
}

export function useReachable(): boolean {
  const [, refresh] = useState({});
  useListener(server, "change", () => refresh({}));
  return server.reachable;
}

/** Tells whether an element is in or near the visible part of its `.scroll` ancestor, or of the page. */
export function useNearView(ref: RefObject<Element | null>): boolean {
  const [near, setNear] = useState(false);
  useEffect(() => {
    if (!ref.current) return;
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false), {
      root: ref.current.closest(".scroll"),
      rootMargin: "400px",
    });
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref]);
  return near;
}

/** The time, renewed every second while `ticking`. */
export function useNow(ticking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

/** Gets a path, if there is one, again and again, less often while the page is hidden. The last answer stays until a newer one comes. */
export function usePolled<T>(path?: string, interval = 1500): { data?: T; error?: Error } {
  const [state, setState] = useState<{ data?: T; error?: Error }>({});
  const visible = usePageVisible();
  useEffect(() => {
    if (!path) return;
    let timer: number | undefined;
    let stopped = false;
    const poll = async () => {
      const next = await call<T>("GET", path).then(
        (data) => ({ data, error: undefined }),
        (error: Error) => ({ error }),
      );
      if (stopped) return;
      setState((last) => ({ ...last, ...next }));
      timer = window.setTimeout(poll, visible ? interval : 10 * interval);
    };
    poll();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [path, interval, visible]);
  return state;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title;
  }, [title]);
}

/** Runs a command for a key, named as KeyboardEvent.key, unless the focused control has a use for that key. */
export function useShortcuts(commands: Record<string, () => void>): void {
  useListener(document, "keydown", (event: KeyboardEvent) => {
    const command = commands[event.key];
    if (!command || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const owners = `input:not([type=range]), textarea, select, dialog${event.key === " " ? ", button, summary" : ""}`;
    if (event.target instanceof Element && event.target.closest(owners)) return;
    event.preventDefault();
    command();
  });
}
