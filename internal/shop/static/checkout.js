import { call, money, one } from "./common.js";

const form = /** @type {HTMLFormElement} */ (one("#checkout"));
const submit = one("button", form);

function showTotal() {
  const shipping = Number(one("option:checked").getAttribute("data-price"));
  const total = money(Number(form.dataset.subtotal) + shipping);
  one("[data-testid=shipping]").textContent = money(shipping);
  one("[data-testid=total]").textContent = total;
  return total;
}

form.addEventListener("change", showTotal);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!confirm(`Place this order for ${showTotal()}?`)) return;
  const fields = new FormData(form);
  submit.toggleAttribute("disabled", true);
  /** @type {{ id: string } | undefined} */
  const order = await call("POST", "/api/orders", { ...Object.fromEntries(fields), gift: fields.has("gift") });
  if (order) location.assign(`/orders/${order.id}`);
  else submit.toggleAttribute("disabled", false);
});
showTotal();
