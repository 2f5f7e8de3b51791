// customers.test.yaml, as one would write it for Playwright.

import fs from "node:fs";
import { expect, test } from "@playwright/test";

const [, ...names] = fs
  .readFileSync(`${import.meta.dirname}/customers.csv`, "utf8")
  .trim()
  .split("\n");

for (const name of names) {
  test(`Edit ${name}`, async ({ page }) => {
    await page.goto("/");
    const row = page.getByRole("row").filter({ hasText: name });
    await row.getByLabel("Credit").fill("42");
    await row.getByLabel("Plan").selectOption("Business");
    await row.getByLabel("Newsletter").check();
    await row.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText(`Saved ${name}, 42, Business, true`)).toBeVisible();
  });
}
