import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit } from "./harness/audit";
import { Machine, PASSPHRASE } from "./harness/machine";
import { Window } from "./harness/window";

const CURRENT = "Current passphrase, or recovery code";
const DOCUMENTS = "[aria-label='Documents'] .row-main";
const SECOND = "the second passphrase";

test("the recovery code is shown until it is kept, and it and the master key can be replaced", async () => {
  const machine = new Machine();
  const note = machine.save("note.txt", "The tenant is Mira Okafor.");
  const list = (secret: string) => machine.runWith(secret, "docs", "list");
  let window = await Window.open(machine);
  await window.start();
  const first = await window.text(".recovery code");
  await window.close();

  window = await Window.open(machine, [note]);
  await window.unlock();
  expect(await window.text(".recovery code")).toBe(first);
  await window.press("Save…");
  await window.pick("Save", machine.pathOf("code.txt"));
  expect(await window.text(".toast")).toContain("The code is saved");
  expect(readFileSync(machine.pathOf("code.txt"), "utf8")).toContain(first);
  await window.keepCode();
  await window.find(".chip[data-state='ready']");

  await window.press("Settings");
  await window.press("Get a new code…");
  await window.fill(CURRENT, "a guess");
  await window.press("Make a new code");
  expect(await window.text(".dialog [role='alert']")).toContain("is wrong");
  await audit(window, "new code");
  await window.fill(CURRENT, PASSPHRASE);
  await window.press("Make a new code");
  await window.find(".recovery");
  await audit(window, "new code to keep");
  await window.press("Print…");
  await window.print();
  const printed = () => machine.run("extract", join(machine.home, "output.pdf"));
  await expect.poll(printed).toContain(await window.text(".recovery code"));
  expect(await printed()).not.toMatch(/note\.txt|Settings/);
  const second = await window.keepCode();
  await expect(list(first)).rejects.toThrow("is wrong");
  expect(await list(second)).toContain("note.txt");

  await window.press("Change the master key…");
  await window.fill(CURRENT, PASSPHRASE);
  await window.fill("New passphrase", SECOND);
  await window.fill("Once more", SECOND);
  await audit(window, "new master key");
  await window.press("Change the key");
  const third = await window.keepCode();
  await window.press("Close");
  await window.press("Lock");
  await window.unlock();
  expect(await window.text("[role='alert']")).toContain("is wrong");
  await window.unlock(SECOND);
  expect(await window.text(DOCUMENTS)).toBe("note.txt");
  await expect(list(second)).rejects.toThrow("is wrong");
  expect(await list(third)).toContain("note.txt");
});

test("an emptied vault.db is called damage, and a backup brings the vault back", async () => {
  const machine = new Machine();
  const backup = machine.pathOf("vault.backup");
  await machine.run("docs", "add", machine.save("note.txt", "The tenant is Mira Okafor."));
  await machine.run("vault", "recovery-code", "--saved");
  await machine.run("vault", "backup", backup);
  truncateSync(join(machine.home, "carrel/vault.db"));

  const window = await Window.open(machine);
  expect(await window.text(".gate header")).toMatch(/needs mending.*missing or empty/);
  await audit(window, "damage");
  await window.press("I have no backup");
  await window.find(".dialog");
  await audit(window, "start over");
  await window.press("Cancel");
  await window.press("Restore a backup");
  await window.fill("Passphrase or recovery code", PASSPHRASE);
  await window.press("Choose the backup…");
  await window.pick("Choose a backup", backup);
  await window.find("//h1[.='Your vault is back']");
  expect(await window.text(".gate header")).toContain("as it was when the backup was made");
  await audit(window, "restored");
  await window.press("Continue");
  expect(await window.text(DOCUMENTS)).toBe("note.txt");
});
