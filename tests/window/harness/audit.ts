import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { expect } from "vitest";
import type { Window } from "./window";

/** The desktop's theme is read only at the start, so this turns the page's own dark rules on or off. */
function dress(dark: boolean) {
  const rules = Array.from(document.styleSheets).flatMap((sheet) => Array.from(sheet.cssRules));
  const schemes = rules
    .filter((rule) => rule instanceof CSSMediaRule)
    .filter(({ media }) => media.mediaText.includes("prefers-color-scheme"));
  for (const { media } of schemes)
    media.mediaText = `(prefers-color-scheme: dark)${dark ? ", all" : " and (width: 0px)"}`;
  return schemes.length;
}

/**
 * WebKit takes a screenshot at its next paint, and without compositing a still screen has none.
 * So one pixel flickers, too faintly to see, until the picture is taken.
 */
async function photograph(browser: WebdriverIO.Browser, path: string) {
  await browser.execute(() => {
    const pixel = Object.assign(document.createElement("div"), { id: "flicker" });
    pixel.style.cssText = "position: fixed; z-index: 9; top: 0; width: 1px; height: 1px";
    const background = ["#00000001", "#ffffff01"];
    document.body
      .appendChild(pixel)
      .animate({ background }, { duration: 99, iterations: Infinity });
  });
  await browser.saveScreenshot(path);
  await browser.execute(() => document.getElementById("flicker")?.remove());
}

async function faults(onlyColours: boolean) {
  const { violations } = await (globalThis as unknown as { axe: typeof axe }).axe.run({
    resultTypes: ["violations"],
    ...(onlyColours && { runOnly: ["color-contrast", "link-in-text-block"] }),
  });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary ?? ""}`),
    );
}

/**
 * Has axe look at the screen in light, and at its colours in dark. With CARREL_SCREENSHOTS set to
 * a folder, both are also saved there.
 */
export async function audit({ browser }: Window, screen: string) {
  if (!(await browser.execute(() => "axe" in globalThis))) await browser.execute(axe.source);
  const folder = process.env.CARREL_SCREENSHOTS;
  for (const theme of ["dark", "light"]) {
    const dark = theme === "dark";
    expect(await browser.execute(dress, dark)).toBeGreaterThan(0);
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await photograph(browser, join(folder, `${theme} ${screen}.png`));
    }
    expect.soft(await browser.execute(faults, dark), `${screen}, in ${theme}`).toEqual([]);
  }
}

/** At the usual width, and in a narrow window. */
export async function auditBoth(window: Window, screen: string) {
  const { width, height } = await window.browser.getWindowSize();
  await audit(window, screen);
  await window.browser.setWindowSize(480, 700);
  await window.gone(".panes > .sidebar");
  await audit(window, `narrow ${screen}`);
  await window.browser.setWindowSize(width, height);
  await window.find(".panes > .sidebar");
}
