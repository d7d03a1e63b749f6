import { expect, test } from "vitest";
import { audit } from "./harness/audit";
import { Machine } from "./harness/machine";
import { serverSaying } from "./harness/server";
import { Window } from "./harness/window";

const RENT = "يبلغ الإيجار ١٢٠٠ يورو في الشهر، ويدفعه المستأجر إلى المالك.";
const LEASE = `# عقد إيجار\n\nيتولى المالك إصلاح السقف والنوافذ.\n\n${RENT}`;

test("an Arabic reply that was cut off goes on, runs from the right, and opens its sentence", async () => {
  const machine = new Machine();
  const window = await Window.open(machine, [machine.save("lease.md", LEASE)]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  const id = await window.chatId();
  const answerWith = async (text: string, finish?: string) =>
    machine.run("chats", "set", id, "--server", await serverSaying(text, finish));

  await answerWith("يدفع المستأجر الإيجار ١٢٠٠ يورو في الشهر. ويتولى", "length");
  await window.ask("كم يبلغ الإيجار؟");
  expect(await window.outcome()).toBe("cut");
  await answerWith("يتولى المالك إصلاح السقف والنوافذ.");
  await window.press("Continue");
  await window.find(".reply[data-state='done']");
  expect(await window.text(".reply .tally")).toBe(
    "1 of 2 statements supported, 1 with only words and figures checked.",
  );

  await (await window.find(".reply .citation")).click();
  expect(await window.text(".viewer mark.passage")).toBe(RENT);
  for (const selector of [".question", ".reply .markdown", ".viewer .block:has(mark.passage)"]) {
    const { value } = await (await window.find(selector)).getCSSProperty("direction");
    expect(value).toBe("rtl");
  }
  await audit(window, "arabic");
});

test("an English reply about a Chinese document cites its sentence, and says what was checked", async () => {
  const machine = new Machine();
  const rent = "承租人每月支付租金12,000元。";
  const lease = machine.save("租约.md", `# 房屋租赁合同\n\n出租人负责维修屋顶和窗户。\n\n${rent}`);
  const window = await Window.open(machine, [lease]);
  await window.setUp();
  await window.find(".chip[data-state='ready']");
  const id = await window.chatId();
  const server = await serverSaying("The tenant pays a rent of 12,000 yuan each month.");
  await machine.run("chats", "set", id, "--server", server);

  await window.ask("How much is the rent?");
  expect(await window.outcome()).toBe("done");
  await (await window.find(".reply .citation")).click();

  expect(await window.text(".viewer mark.passage")).toBe(rent);
  expect(await window.text(".reply .note")).toContain("only figures and dates were checked");
  await audit(window, "chinese");
});
