// A form's fields hide its own properties: with <input name="id"> in it, form.id is that input.

/** Reads a property that a field may well be named after. */
export const propertyOf = <Name extends "id" | "children" | "attributes" | "className" | "slot">(
  element: Element,
  name: Name,
): Element[Name] => Reflect.get(Element.prototype, name, element);
