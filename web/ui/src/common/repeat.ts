const repeatTime = 600; // a slow double click
const repeatDistance = 24;

/**
 * Swallows the second half of a double click. A press on Stop or Step done puts another
 * control under the pointer at once, and the second press was never meant for that one.
 */
export function ignoreRepeat(first: MouseEvent): void {
  const elsewhere = new AbortController();
  const swallow = (next: MouseEvent) => {
    if (Math.hypot(next.clientX - first.clientX, next.clientY - first.clientY) > repeatDistance) {
      return elsewhere.abort();
    }
    next.stopImmediatePropagation();
    next.preventDefault();
  };
  const signal = AbortSignal.any([elsewhere.signal, AbortSignal.timeout(repeatTime)]);
  addEventListener("click", swallow, { capture: true, signal });
}
