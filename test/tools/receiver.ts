import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

interface Received {
  path: string | undefined;
  headers: Record<string, string>;
  body: string;
}

/** Takes webhooks on a loopback port, which it keeps when it is stopped and started again. */
export class Receiver {
  readonly received: Received[] = [];
  answer = (response: ServerResponse): unknown => response.writeHead(204).end();
  #port = 0;
  readonly #server = createServer(async (request, response) => {
    const headers = request.headers as Received["headers"];
    this.received.push({ path: request.url, headers, body: await text(request) });
    this.answer(response);
  });

  get url(): string {
    return `http://127.0.0.1:${this.#port}/hooks/secret-path`;
  }

  async start(): Promise<this> {
    await once(this.#server.listen(this.#port, "127.0.0.1"), "listening");
    this.#port = (this.#server.address() as AddressInfo).port;
    return this;
  }

  async stop(): Promise<void> {
    if (!this.#server.listening) return;
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }
}
