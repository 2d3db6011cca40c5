// One request to a reader. It uses `node:http`, since `fetch` costs more than a search does, in each of many worlds.
import http from "node:http";
import https from "node:https";

export interface Answered {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** Undefined if it isn't JSON. */
  json: unknown;
  /** Why the body can't be used, if it broke off or isn't JSON. */
  problem?: Error;
}

const CLIENTS = {
  "http:": { request: http.request, agent: new http.Agent({ keepAlive: true, timeout: 30_000 }) },
  "https:": { request: https.request, agent: new https.Agent({ keepAlive: true, timeout: 30_000 }) },
};

/** Gives "late" after `timeoutMs`, and rejects if nothing answers. Only for what is safe to send twice. */
export function post(url: URL, headers: Record<string, string>, body: string, timeoutMs: number) {
  const { request, agent } = CLIENTS[url.protocol === "https:" ? "https:" : "http:"];
  let timer: NodeJS.Timeout | undefined;
  const answered = new Promise<Answered | "late">((resolve, reject) => {
    let sent: http.ClientRequest;
    let isOver = false;
    function send() {
      sent = request(url, { method: "POST", headers, agent }, (response) => {
        isOver = true;
        read(response, resolve);
      });
      sent.on("error", (error: NodeJS.ErrnoException) => {
        if (isOver) return;
        // The other end may have closed a kept connection just as it was used again.
        if (sent.reusedSocket && error.code === "ECONNRESET") send();
        else reject(error);
      });
      sent.end(body);
    }
    send();
    timer = setTimeout(() => {
      isOver = true;
      resolve("late");
      sent.destroy();
    }, timeoutMs);
  });
  return answered.finally(() => clearTimeout(timer));
}

function read(response: http.IncomingMessage, done: (answered: Answered) => void): void {
  const { statusCode: status = 0, headers } = response;
  const chunks: Buffer[] = [];
  response.on("data", (chunk: Buffer) => chunks.push(chunk));
  response.on("error", (problem) => done({ status, headers, json: undefined, problem }));
  response.on("end", () => {
    try {
      done({ status, headers, json: JSON.parse(Buffer.concat(chunks).toString()) });
    } catch {
      done({ status, headers, json: undefined, problem: new Error("it is not JSON") });
    }
  });
}
