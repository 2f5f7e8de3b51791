/**
 * @typedef {{ id: string, name: string, about: string, price: number, shape: string, glaze: string }} Product
 * @typedef {{ items: (Product & { quantity: number })[], count: number, subtotal: number }} Cart
 */

/**
 * Returns an element that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function one(selector, within = document) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {number} cents */
export const money = (cents) => `$${(cents / 100).toFixed(2)}`;

/** @param {Cart} cart */
export function showCount(cart) {
  one(".count").textContent = String(cart.count);
}

/**
 * Calls the shop's API. A failure is shown on the page, and gives undefined.
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T | undefined>}
 */
export async function call(method, path, body) {
  const problem = one(".problem");
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method, headers, body: JSON.stringify(body) });
    const answer = await response.json();
    problem.textContent = response.ok ? "" : `Sorry, ${answer.error}.`;
    return response.ok ? answer : undefined;
  } catch {
    problem.textContent = "Sorry, the shop cannot be reached.";
    return undefined;
  }
}
