// A proxy that passes on only `/v1/`, as the manual advises, and that can be told to fail.
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const LINE_FAULTS = ["429s", "503s", "lost requests", "lost answers", "overtaken requests"] as const;
export type LineFault = (typeof LINE_FAULTS)[number];

const OVERTAKEN_BY_MS = 150;

function refuse(response: ServerResponse, status: number, code: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ code, message: code }));
}

export class BadLine {
  /** What happens to each request that arrives while it is set. */
  fault: LineFault | undefined;
  /** Hears each request's body with the worker's answer, before the caller can. */
  onAnswer: (asked: string, answered: string) => void = () => {};
  /** Chooses for each request that arrives while `fault` is not set. */
  chooseFault: (asked: string) => LineFault | undefined = () => undefined;
  readonly #workerUrl: string;
  readonly #onFault: (fault: LineFault) => void;
  readonly #server = createServer((incoming, response) => {
    this.#carry(incoming, response).catch(() => response.destroy());
  });

  constructor(workerUrl: string, onFault: (fault: LineFault) => void) {
    this.#workerUrl = workerUrl;
    this.#onFault = onFault;
  }

  /** Gives the address for a client. */
  async open(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #carry(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    let { fault } = this;
    const { method, headers, url = "" } = incoming;
    const body = await buffer(incoming);
    if (!url.startsWith("/v1/")) return void response.writeHead(404).end();
    fault ??= this.chooseFault(body.toString());
    if (fault) this.#onFault(fault);
    if (fault === "429s") return refuse(response, 429, "too_many_commands");
    if (fault === "503s") return refuse(response, 503, "not_ready");
    if (fault === "lost requests") return void response.destroy();
    if (fault === "overtaken requests") {
      this.fault = undefined;
      await sleep(OVERTAKEN_BY_MS);
    }

    const answer = await new Promise<IncomingMessage | undefined>((resolve) => {
      request(this.#workerUrl + url, { method, headers }, resolve)
        .on("error", () => resolve(undefined))
        .end(body);
    });
    if (!answer) return void response.writeHead(502).end();
    const answerBody = await buffer(answer);
    if (answer.statusCode === 200) this.onAnswer(body.toString(), answerBody.toString());
    if (fault === "lost answers") response.destroy();
    else response.writeHead(answer.statusCode ?? 502, answer.headers).end(answerBody);
  }
}
