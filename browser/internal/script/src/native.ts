// An element's own members can be hidden: by a form's field, as form.id is by <input name="id">, or by a component's property.

/** Reads a property that a field may well be named after. */
export const propertyOf = <Name extends "id" | "children" | "attributes" | "className" | "slot">(
  element: Element,
  name: Name,
): Element[Name] => Reflect.get(Element.prototype, name, element);

export const matches = (element: Element | null | undefined, selector: string): boolean =>
  element != null && Element.prototype.matches.call(element, selector);

export const closest = <Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): HTMLElementTagNameMap[Tag] | null =>
  Element.prototype.closest.call(element, tag) as HTMLElementTagNameMap[Tag] | null;

/** Whether an element, or one around it, fits a selector. */
export const isWithin = (element: Element, selector: string): boolean =>
  Element.prototype.closest.call(element, selector) !== null;
