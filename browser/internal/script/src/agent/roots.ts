// Shadow roots, the closed ones too.

import { hook } from "./hook.ts";

const byHost = new WeakMap<Element, ShadowRoot>();
const known = new Set<WeakRef<ShadowRoot>>();
let onRoot: (root: ShadowRoot) => void;
let scanned = false;

function add(root: ShadowRoot): void {
  if (byHost.has(root.host)) return;
  byHost.set(root.host, root);
  known.add(new WeakRef(root));
  onRoot(root);
}

export function hookShadowRoots(found: (root: ShadowRoot) => void): void {
  onRoot = found;
  hook(Element.prototype, "attachShadow", (call) => {
    const root = call() as ShadowRoot;
    add(root);
    return root;
  });
}

export function shadowRootOf(host: Element): ShadowRoot | null {
  if (host.shadowRoot) add(host.shadowRoot);
  return byHost.get(host) ?? null;
}

/** Finds the roots that the HTML parser made, which attachShadow does not see. */
function scan(root: Document | ShadowRoot): void {
  for (const element of root.querySelectorAll("*")) {
    const inner = shadowRootOf(element);
    if (inner) scan(inner);
  }
}

export function allRoots(): (Document | ShadowRoot)[] {
  if (!scanned && document.readyState !== "loading") {
    scanned = true;
    scan(document);
  }
  const roots: (Document | ShadowRoot)[] = [document];
  for (const ref of known) {
    const root = ref.deref();
    if (!root) known.delete(ref);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  for (;;) {
    const inner = element && shadowRootOf(element)?.activeElement;
    if (!inner) return element;
    element = inner;
  }
}
