/** @import { Cart } from "./common.js" */
import { call, money, one, showCount } from "./common.js";

/**
 * @param {Element} line
 * @param {number} quantity
 */
async function setQuantity(line, quantity) {
  const id = line.getAttribute("data-product");
  /** @type {Cart | undefined} */
  const cart = await call("PUT", `/api/cart/items/${id}`, { quantity });
  if (!cart) return;
  if (cart.count === 0) return location.reload();
  showCount(cart);
  one("[data-testid=subtotal]").textContent = money(cart.subtotal);
  const item = cart.items.find((item) => item.id === id);
  if (item) one(".price", line).textContent = money(item.price * item.quantity);
  else line.remove();
}

for (const line of document.querySelectorAll("[data-product]")) {
  const quantity = /** @type {HTMLInputElement} */ (one("input", line));
  quantity.addEventListener("change", () => quantity.value && setQuantity(line, quantity.valueAsNumber));
  one("button", line).addEventListener("click", () => setQuantity(line, 0));
}
