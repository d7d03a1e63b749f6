import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { listen } from "./loopback";

/** A server with OpenAI's API that always says `text`. Gives its address. */
export async function serverSaying(text: string, finish = "stop"): Promise<string> {
  const choices = [{ delta: { content: text }, finish_reason: finish }];
  const server = createServer((request, response) =>
    request
      .resume()
      .on("end", () => response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`)),
  );
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${await listen(server)}`;
}
