import { expect, test } from "vitest";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { Window } from "./harness/window";

test("the computer is checked from Help, and the models say how long a page takes", async () => {
  const window = await Window.open(new Machine());
  await window.setUp();
  await window.command("Check this computer");
  await window.find(".findings");
  const passed = await window.texts(".findings [data-health='passed'] dt");
  expect(passed.map((name) => name.trim())).toEqual(
    expect.arrayContaining(["Vault", "OCR", "Model", "Snapshot"]),
  );
  await audit(window, "doctor");
  await window.browser.setWindowSize(520, 760);
  await audit(window, "narrow doctor");
  await window.press("Done");

  await window.command("Models");
  await window.find("//li[contains(., 'Qwen3.5 4B')]//*[contains(text(), 'Reads about')]");
  await audit(window, "narrow models");
  await window.press("Options for SmolLM2 135M");
  await window.press("Make a smaller copy…");
  await (await window.find("//label[.='Have it read a document of mine']")).click();
  expect(await window.text(".note-warning")).toContain("not encrypted");
  await audit(window, "narrow quantize");
});
