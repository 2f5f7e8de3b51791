// The built-ins are taken before the page can replace them, as fake timers and zone.js do.

const { apply } = Reflect;
const NativeProxy = Proxy;
const { addEventListener } = EventTarget.prototype;
const schedule = scheduler.postTask.bind(scheduler);

export const NativePromise = Promise;
export const { then } = Promise.prototype;
export const now: () => number = performance.now.bind(performance);
export const entriesOf = performance.getEntriesByType.bind(performance);

let calledBack = false;
const noteCall = (): void => {
  calledBack = true;
};

/** Whether a task has shown that this document runs scripts. A sandboxed one may not. */
export const runsScripts = (): boolean => calledBack;

/** Runs a task in its turn. A document without scripts refuses every callback, but still settles the promise. */
export function postTask(task: () => void, options?: Parameters<typeof schedule>[1]): void {
  apply(then, schedule(noteCall, options), [task, task]);
}

/** Replaces a method with one that has the same name and length, and still prints as native code. */
export function hook<Owner extends object>(
  owner: Owner | undefined,
  name: string,
  around: (call: () => unknown, args: unknown[], self: Owner) => unknown,
): void {
  const original: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== "function") return;
  const handler: ProxyHandler<object> = {
    apply: (_, self, args) => around(() => apply(original, self, args), args, self),
  };
  Reflect.set(owner, name, new NativeProxy(original, handler));
}

/** Reports each new instance of a global class. */
export function hookConstructor<T extends object>(name: string, made: (instance: T) => void): void {
  const original = Reflect.get(window, name) as new () => T;
  const replacement = new NativeProxy(original, {
    construct: (target, args, derived) => {
      const instance: T = Reflect.construct(target, args, derived);
      made(instance);
      return instance;
    },
  });
  Reflect.set(window, name, replacement);
  original.prototype.constructor = replacement;
}

/** Listens ahead of the page. Adding a listener twice does nothing. */
export function listen<E extends Event>(type: string, listener: (event: E) => void, on: EventTarget = window): void {
  apply(addEventListener, on, [type, listener, { capture: true, passive: type === "wheel" }]);
}
