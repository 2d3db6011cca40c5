import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Passage {
  commands: { type: string; id?: string }[];
  endTick?: boolean;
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

export const loseAnswer: Meddler = async (response, forward) => {
  await forward();
  response.destroy();
};

export const loseRequest: Meddler = (response) => response.destroy();

export const neverAnswer: Meddler = (_response, forward) => forward();

export const badGateway: Meddler = async (response, forward) => {
  await forward();
  response.writeHead(502).end("<html>");
};

/** Answers with an error in the worker's place. */
export const refuse =
  (status: number, code: string, headers = {}): Meddler =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ code, message: "Refused on the way" }));

/**
 * The network between a client and a real worker, which a test can watch and make unreliable. Like the
 * proxy in the docs, it passes on only `/v1/`.
 */
export class Relay {
  /** Every request for commands so far. */
  readonly passages: Passage[] = [];
  /** What to do with the coming requests for commands, in order. */
  readonly plan: Meddler[] = [];
  /** What to do with those that the plan doesn't cover. */
  otherwise: (passage: Passage) => Meddler = () => pass;
  /** While true, every request is cut off. */
  down = false;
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
    if (this.down) return void response.destroy();
    if (!request.url?.startsWith("/v1/")) return void response.writeHead(404).end("<html>");
    const body = request.method === "POST" ? await text(request) : undefined;
    let meddler = pass;
    if (request.url === "/v1/commands" && body) {
      const passage = { ...JSON.parse(body), bytes: Buffer.byteLength(body), atMs: Date.now() };
      this.passages.push(passage);
      meddler = this.plan.shift() ?? this.otherwise(passage);
    }
    const headers = Object.entries(request.headers).flatMap(([name, value]) =>
      /^(authorization|sexton-)/.test(name) ? [[name, String(value)]] : [],
    );
    await meddler(response, async () => {
      const answer = await fetch(this.#workerUrl + request.url, { method: request.method, headers, body });
      return { status: answer.status, body: await answer.text() };
    });
  }
}
