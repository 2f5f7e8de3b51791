// The flows of examples/shop, as one would write them for Playwright. Each user signs in once in a worker.

import { test as base, expect } from "@playwright/test";

const baseURL = process.env.APP_URL;
const unique = () => crypto.randomUUID().slice(0, 8);
const inDays = (days) => new Date(Date.now() + days * 864e5).toISOString().slice(0, 10);
const button = (within, name) => within.getByRole("button", { name });
const row = (page, name) => page.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) });

async function signIn(page, email, password = process.env.SHOP_PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

const saved = new Map();

const test = base.extend({
  as: async ({ browser }, use) => {
    const contexts = [];
    await use(async (user) => {
      const context = await browser.newContext({ baseURL, storageState: saved.get(user) });
      contexts.push(context);
      const page = await context.newPage();
      await page.goto("/");
      if (!saved.has(user)) {
        await signIn(page, `${user}@example.test`);
        await expect(page.getByText("Fresh from the kiln")).toBeVisible();
        saved.set(user, await context.storageState());
      }
      return page;
    });
    for (const context of contexts) await context.close();
  },
});

test("Change the cart", async ({ as }) => {
  const page = await as("ada");
  await page.request.delete("/api/cart");
  await button(row(page, "Moss bowl"), "Add to cart").click();
  await button(row(page, "Rust mug"), "Add to cart").click();
  await page.getByRole("link", { name: "Cart 2" }).click();
  await expect(page.getByTestId("subtotal")).toHaveText("$42.00");
  await row(page, "Moss bowl").getByLabel("Quantity").fill("3");
  await page.keyboard.press("Enter");
  await button(row(page, "Rust mug"), "Remove").click();
  await expect(page.getByTestId("subtotal")).toHaveText("$72.00");
  await expect(page.getByTestId("cart-count")).toHaveText("3");
  await expect(page.getByText("Rust mug")).toBeHidden();
});

test("Buy a mug", async ({ as }) => {
  const page = await as("ada");
  await page.request.delete("/api/cart");
  await button(row(page, "Blue mug"), "Add to cart").click();
  await page.getByRole("link", { name: "Cart 1" }).click();
  await page.getByRole("link", { name: "Go to checkout" }).click();
  await expect(page.getByText("1 × Blue mug")).toBeVisible();
  await page.getByLabel("Address").fill(`1 ${unique()} Street`);
  await page.getByLabel("Delivery date").fill(inDays(7));
  await page.getByLabel("Shipping").selectOption("Express");
  await page.getByLabel("Wrap as a gift").check();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Place order").click();
  await expect(page.getByRole("heading", { name: "Order confirmed" })).toBeVisible();
  await expect(page.getByTestId("total")).toHaveText("$27.00");
  const id = await page.getByTestId("order-id").textContent();
  const orders = await (await page.request.get("/api/orders")).json();
  expect(orders).toContainEqual(expect.objectContaining({ id, gift: true }));
});

test("Orders are private", async ({ as }) => {
  const [ada, address] = [await as("ada"), `${unique()} Lane`];
  await ada.request.post("/api/cart/items", { data: { product: "ink-vase" } });
  await ada.request.post("/api/orders", { data: { address, shipping: "standard", date: inDays(3) } });
  await ada.getByRole("link", { name: "Orders" }).click();
  await expect(ada.getByText(address)).toBeVisible();
  const grace = await as("grace");
  await grace.getByRole("link", { name: "Orders" }).click();
  await expect(grace.getByText("Your orders")).toBeVisible();
  await expect(grace.getByText(address)).toBeHidden();
});

test("Search the shop", async ({ as }) => {
  const page = await as("ada");
  await page.getByLabel("Search").fill("mug");
  await expect(button(page, "Add to cart")).toHaveCount(3);
  await expect(page.getByText("Moss bowl")).toBeHidden();
  await page.getByLabel("Search").fill("spoon");
  await expect(page.getByText("Nothing matches your search")).toBeVisible();
});

test("Sign in and out", async ({ page }) => {
  await page.goto("/");
  await signIn(page, "ada@example.test", "not the password");
  await expect(page.getByText("Wrong email or password")).toBeVisible();
  await signIn(page, "ada@example.test");
  await expect(page.getByText("Fresh from the kiln")).toBeVisible();
  await button(page, "Sign out").click();
  await expect(page).toHaveURL("/login");
});
