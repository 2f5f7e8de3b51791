// The bubble in which the browser says why it did not send a form. It is on the screen, but not in the page.

import { hook, listen } from "./hook.ts";
import { focusedElement } from "./roots.ts";

/** The fields that were refused. The browser gives the focus to the first whose event the page left alone. */
let refusals = new WeakMap<Element, Event>();
/** True while the page only asks whether a field is valid, which brings the same event and no bubble. */
let asking = false;

function refused(event: Event): void {
  if (event.isTrusted && !asking && event.target instanceof Element) refusals.set(event.target, event);
}

function left(event: Event): void {
  if (event.target instanceof Element) refusals.delete(event.target);
}

/** A click or a key that moves the focus closes the bubble, and no other opens. */
function moved(event: Event): void {
  if (!(event instanceof KeyboardEvent) || event.key === "Tab") refusals = new WeakMap();
}

/** The event does not leave a shadow root, so each is watched by itself. */
export function watchValidation(root: EventTarget = window): void {
  listen("invalid", refused, root);
  listen("blur", left, root);
  if (root === window) for (const type of ["pointerdown", "keydown"]) listen(type, moved);
}

export function hookValidation(): void {
  for (const { prototype } of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
    hook(prototype, "checkValidity", (call) => {
      asking = true;
      try {
        return call();
      } finally {
        asking = false;
      }
    });
  }
}

/** The words in the bubble, if it is showing. */
export function validationMessage(): string {
  const field = focusedElement();
  const refusal = field && refusals.get(field);
  return refusal && !refusal.defaultPrevented && "validationMessage" in field ? String(field.validationMessage) : "";
}
