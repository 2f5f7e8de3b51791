// gitea.test.yaml, as one would write it for Playwright. Each worker signs in once.

import { test as base, expect } from "@playwright/test";

let saved;

const test = base.extend({
  storageState: async ({ browser, baseURL }, use) => {
    if (!saved) {
      const page = await browser.newPage({ baseURL, storageState: undefined });
      await page.goto("/user/login");
      await page.getByLabel("Username or Email Address").fill("ada");
      await page.getByLabel("Password").fill(process.env.GITEA_PASSWORD);
      await page.getByRole("button", { name: "Sign In", exact: true }).click();
      await expect(page).toHaveURL("/");
      saved = await page.context().storageState();
      await page.close();
    }
    await use(saved);
  },
});

for (const part of ["handle", "glaze", "rim", "lid", "base", "spout"]) {
  test(`Report a fault in the ${part}`, async ({ page }) => {
    await page.goto("/repo/create");
    await page.getByLabel("Repository Name").fill(`${part}-${crypto.randomUUID().slice(0, 8)}`);
    await page.getByRole("button", { name: "Create Repository" }).click();
    await page.locator("overflow-menu").getByRole("link", { name: "Issues" }).click();
    await page.getByRole("link", { name: "New Issue" }).click();
    await page.getByPlaceholder("Title").fill(`Chipped ${part}`);
    await page.getByRole("button", { name: "Create Issue" }).click();
    await expect(page.getByRole("heading", { name: `Chipped ${part} #1` })).toBeVisible();
  });
}
