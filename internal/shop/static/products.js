/** @import { Cart, Product } from "./common.js" */
import { call, money, one, showCount } from "./common.js";

const query = /** @type {HTMLInputElement} */ (one("[name=q]"));
const blank = /** @type {HTMLTemplateElement} */ (one("template")).content;

/** @param {Product} product */
async function add(product) {
  /** @type {Cart | undefined} */
  const cart = await call("POST", "/api/cart/items", { product: product.id });
  if (!cart) return;
  showCount(cart);
  one(".toast").textContent = `Added ${product.name} to your cart`;
}

/** @param {Product} product */
function card(product) {
  const item = document.importNode(blank, true);
  one("svg", item).setAttribute("color", product.glaze);
  one("use", item).setAttribute("href", `/static/pots.svg#${product.shape}`);
  one("h2", item).textContent = product.name;
  one(".about", item).textContent = product.about;
  one(".price", item).textContent = money(product.price);
  one("button", item).addEventListener("click", () => add(product));
  return item;
}

async function search() {
  const asked = query.value;
  /** @type {Product[] | undefined} */
  const products = await call("GET", `/api/products?q=${encodeURIComponent(asked)}`);
  if (!products || asked !== query.value) return;
  one(".products").replaceChildren(...products.map(card));
  one(".empty").toggleAttribute("hidden", products.length > 0);
}

// The list follows the typing after a short lull, as in many real shops.
let lull = 0;
query.addEventListener("input", () => {
  clearTimeout(lull);
  lull = window.setTimeout(search, 150);
});
one("[role=search]").addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(lull);
  search();
});
search();
