import { createServer, type ServerResponse } from "node:http";
import { onTestFinished } from "vitest";
import { listen } from "./loopback";

/** A server with OpenAI's API that always says `text`. Gives its address. */
export const serverSaying = (text: string, finish = "stop") =>
  serve((response) => response.end(`${event(text, finish)}data: [DONE]\n\n`));

/** The same, but it never ends its reply. */
export const serverBeginning = (text: string) =>
  serve((response) => response.write(event(text, null)));

function event(content: string, finish: string | null): string {
  const choices = [{ delta: { content }, finish_reason: finish }];
  return `data: ${JSON.stringify({ choices })}\n\n`;
}

async function serve(reply: (response: ServerResponse) => unknown): Promise<string> {
  const server = createServer((request, response) =>
    request.resume().on("end", () => reply(response)),
  );
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(server)}`;
}
