// A `WorldReader` that asks a `sexton reader`, and fails as one in this process would.
import { HEADERS, UserError } from "@sexton/protocol";
import type { readerRouter, WorldReader } from "@sexton/reader";
import { READER_PATH, VERSION, VERSION_HEADER } from "@sexton/reader/wire";
import { createTRPCRecursiveProxy, type inferRouterError, TRPCError } from "@trpc/server";
import { type ZodError, ZodRealError } from "zod";
import { type Answered, post } from "./post.ts";
import type { Silence } from "./silence.ts";
import { type ProblemKind, WorldError } from "./world-error.ts";
import type { WorldEntry } from "./worlds-file.ts";

/** tRPC's, on the wire. */
interface Envelope {
  result?: { data?: unknown };
  error?: inferRouterError<typeof readerRouter>;
}

export function remoteReader(entry: WorldEntry, silence: Silence, timeoutMs: number): WorldReader {
  const headers = {
    "content-type": "application/json",
    authorization: `Bearer ${entry.token}`,
    [HEADERS.world]: encodeURIComponent(entry.id),
  };
  const late = () => failure(entry, "slow", "is not answering.");

  async function ask(question: string, input: unknown): Promise<unknown> {
    // As a POST, since a question can name thousands of players, which no URL holds.
    const url = new URL(`${entry.readerUrl}${READER_PATH}/${question}`);
    const body = JSON.stringify(input) ?? "";
    silence.asked();
    const response = await post(url, headers, body, timeoutMs).catch((error: Error) => error);
    if (response === "late") throw late();
    silence.ended();
    if (response instanceof Error) throw failure(entry, "down", `can't be reached (${rootCause(response)}).`);
    const { result }: Envelope = Object(response.json);
    if (response.status === 200 && result && versionOf(response) !== undefined) return result.data;
    throw translate(entry, question, response);
  }

  return createTRPCRecursiveProxy<WorldReader>(({ path, args: [input] }) =>
    silence.wait(ask(path.join("."), input), timeoutMs, late),
  );
}

function failure({ id, readerUrl }: WorldEntry, kind: ProblemKind, what: string): WorldError {
  return new WorldError(id, kind, `The reader of the world ${id}, at ${readerUrl}, ${what}`);
}

const versionOf = ({ headers }: Answered) => headers[VERSION_HEADER.toLowerCase()];

function translate(entry: WorldEntry, question: string, response: Answered): TRPCError {
  const { error }: Envelope = Object(response.json);
  const { data, message } = error ?? {};
  const version = versionOf(response);
  const wrongAddress = (why: string) =>
    new WorldError(entry.id, "wrong_address", `The readerUrl of the world ${entry.id} is wrong. ${why}`);
  if (version === undefined) {
    // A proxy answers for a reader that is down.
    if (response.status >= 500) return failure(entry, "down", `can't be reached (HTTP ${response.status}).`);
    return wrongAddress(`${entry.readerUrl} answers HTTP ${response.status}, and is not a Sexton reader.`);
  }

  const versions = `It runs Sexton ${version}, and this is Sexton ${VERSION}.`;
  if (response.status === 401) return failure(entry, "token", "doesn't accept the staff token.");
  if (response.status === 409 && !data) return wrongAddress(`${messageIn(response.json)}.`);
  if (response.status === 404 && !data) return wrongAddress(`${entry.readerUrl} has a path that the reader lacks.`);
  if (response.status === 200 && response.problem)
    return failure(entry, "down", `broke off its answer (${rootCause(response.problem)}).`);
  if (!data) return failure(entry, "fault", `refused the question. ${messageIn(response.json)}.`);
  if (data.unknownQuestion) return failure(entry, "version", `doesn't know the question ${question}. ${versions}`);
  if (data.issues && version !== VERSION) {
    const fields = data.issues.map(({ path }) => path.join(".") || "input").join(", ");
    return failure(entry, "version", `refused the ${fields} of the question ${question}. ${versions}`);
  }
  if (data.issues)
    return new TRPCError({ code: data.code, cause: new ZodRealError(data.issues as ZodError["issues"]) });
  if (data.forUser) return new TRPCError({ code: data.code, cause: new UserError(message ?? "") });
  if (data.code === "INTERNAL_SERVER_ERROR") return failure(entry, "fault", "hit a fault. Its log has the details.");
  return new TRPCError({ code: data.code, message });
}

const messageIn = (body: unknown) => (body instanceof Object && "message" in body ? String(body.message) : "No reason");

function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return "code" in error ? String(error.code) : error.message;
}
