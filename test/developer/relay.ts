import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Passage {
  commands: { type: string; id?: string }[];
  bytes: number;
  atMs: number;
}

/** Deals with one request for commands. `forward` gives it to the worker and reads the whole answer. */
export type Meddler = (response: ServerResponse, forward: () => Promise<Answer>) => unknown;

interface Answer {
  status: number;
  body: string;
}

export const pass: Meddler = async (response, forward) => {
  const { status, body } = await forward();
  response.writeHead(status).end(body);
};

/** The network between a client and a real worker, which a test can watch and make unreliable. */
export class Relay {
  /** Every request for commands so far. */
  readonly passages: Passage[] = [];
  /** What to do with the coming requests for commands, in order. The rest pass. */
  readonly plan: Meddler[] = [];
  url = "";
  readonly #workerUrl: string;
  readonly #server = createServer((request, response) => {
    this.#relay(request, response).catch(() => response.destroy());
  });

  constructor(workerUrl: string) {
    this.#workerUrl = workerUrl;
  }

  async listen(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const isCommands = request.url === "/v1/commands";
    const meddler = (isCommands && this.plan.shift()) || pass;
    const body = request.method === "POST" ? await text(request) : undefined;
    if (isCommands && body)
      this.passages.push({ ...JSON.parse(body), bytes: Buffer.byteLength(body), atMs: Date.now() });
    const headers = Object.entries(request.headers).flatMap(([name, value]) =>
      /^(authorization|sexton-)/.test(name) ? [[name, String(value)]] : [],
    );
    await meddler(response, async () => {
      const answer = await fetch(this.#workerUrl + request.url, { method: request.method, headers, body });
      return { status: answer.status, body: await answer.text() };
    });
  }
}
