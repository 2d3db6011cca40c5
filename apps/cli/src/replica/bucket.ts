// The few S3 requests that Sexton makes itself. Litestream makes those that carry the data.
import { UserError } from "@sexton/protocol";
import { AwsClient } from "aws4fetch";

const TIMEOUT_MS = 10_000;

export interface ReplicaAddress {
  bucket: string;
  /** With no slash at either end. */
  path: string;
  /** Left out for AWS itself. */
  endpoint?: string;
  region: string;
}

export interface S3Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

export interface StoredObject {
  text: string;
  etag: string;
  /** By S3's clock, to the second. */
  ageMs: number;
}

interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** Ours are plain enough to need no unescaping. */
const tagsIn = (xml: string, tag: string) =>
  [...xml.matchAll(new RegExp(`<${tag}>([^<]*)</${tag}>`, "g"))].map(([, text = ""]) => text);

/** One folder's part of a bucket. Keys are relative to it. Every failure is a `UserError` that names the cause. */
export class Bucket {
  readonly address: ReplicaAddress;
  readonly url: string;
  readonly #endpoint: string;
  readonly #client: AwsClient;

  constructor(address: ReplicaAddress, credentials: S3Credentials) {
    this.address = address;
    this.url = `s3://${address.bucket}/${address.path}`;
    this.#endpoint = address.endpoint ?? `https://s3.${address.region}.amazonaws.com`;
    this.#client = new AwsClient({ ...credentials, service: "s3", region: address.region, retries: 2 });
  }

  /** Undefined only if the bucket itself answers that it has no such key. */
  async get(key: string): Promise<StoredObject | undefined> {
    const answer = await this.#send("GET", this.#pathOf(key));
    if (tagsIn(answer.text, "Code")[0] === "NoSuchKey") return undefined;
    const { text, headers } = this.#accepted(answer);
    const ageMs = Date.parse(headers.get("date") ?? "") - Date.parse(headers.get("last-modified") ?? "");
    return { text, etag: headers.get("etag") ?? "", ageMs: ageMs || 0 };
  }

  /** Writes only over the version with this `etag`, or with none only where there is nothing. Says whether it did. */
  async putIf(key: string, text: string, etag: string | undefined): Promise<boolean> {
    const headers: Record<string, string> = etag === undefined ? { "If-None-Match": "*" } : { "If-Match": etag };
    const answer = await this.#send("PUT", this.#pathOf(key), { body: text, headers });
    // AWS answers 409 to the loser of two that overlap.
    if (answer.status === 412 || answer.status === 409) return false;
    this.#accepted(answer);
    return true;
  }

  /** Up to a thousand of the keys that start with `prefix`. */
  async list(prefix: string): Promise<string[]> {
    const query = new URLSearchParams({ "list-type": "2", prefix: this.#pathOf(prefix) });
    const { text } = this.#accepted(await this.#send("GET", `?${query}`));
    return tagsIn(text, "Key").map((key) => key.slice(this.#pathOf("").length));
  }

  async delete(key: string): Promise<void> {
    this.#accepted(await this.#send("DELETE", this.#pathOf(key)));
  }

  #pathOf(key: string): string {
    return `${this.address.path}/${key}`;
  }

  async #send(method: string, path: string, init: RequestInit = {}): Promise<Answer> {
    try {
      const url = `${this.#endpoint}/${this.address.bucket}/${path}`;
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await this.#client.fetch(url, { ...init, method, signal, redirect: "manual" });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      const cause = error.cause instanceof Error ? error.cause.message || error.message : error.message;
      const why = error.name === "TimeoutError" ? `no answer in ${TIMEOUT_MS / 1000} s` : cause;
      throw new UserError(`Can't reach ${this.url} at ${this.#endpoint}: ${why}.`);
    }
  }

  #accepted(answer: Answer): Answer {
    if (answer.status < 300) return answer;
    const said = [`HTTP ${answer.status}`, ...tagsIn(answer.text, "Code"), ...tagsIn(answer.text, "Message")];
    throw new UserError(`${this.#endpoint} refused a request for ${this.url} (${said.join(": ")}).`);
  }
}
