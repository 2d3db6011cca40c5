// A `WorldReader` that asks a `sexton reader`, and fails as one in this process would.
import { HEADERS, UserError } from "@sexton/protocol";
import type { readerRouter, WorldReader } from "@sexton/reader";
import { READER_PATH, VERSION, VERSION_HEADER } from "@sexton/reader/wire";
import { createTRPCUntypedClient, httpLink, isTRPCClientError, type TRPCClientError } from "@trpc/client";
import { createTRPCRecursiveProxy, TRPCError } from "@trpc/server";
import { type ZodError, ZodRealError } from "zod";
import type { Silence } from "./silence.ts";
import { type ProblemKind, WorldError } from "./world-error.ts";
import type { WorldEntry } from "./worlds-file.ts";

type Router = typeof readerRouter;

export function remoteReader(entry: WorldEntry, silence: Silence, timeoutMs: number): WorldReader {
  const headers = { authorization: `Bearer ${entry.token}`, [HEADERS.world]: encodeURIComponent(entry.id) };
  const late = () => failure(entry, "slow", "is not answering.");

  async function ask(question: string, input: unknown): Promise<unknown> {
    const signal = AbortSignal.timeout(timeoutMs);
    // tRPC keeps no trace of an answer that isn't JSON, so each question has a link of its own that does.
    let response: Response | undefined;
    const link = httpLink<Router>({
      url: entry.readerUrl + READER_PATH,
      // A question can name thousands of players, which no URL holds.
      methodOverride: "POST",
      headers,
      async fetch(url, init) {
        response = await fetch(url, { ...init, redirect: "manual" });
        return response;
      },
    });
    silence.asked();
    try {
      return await createTRPCUntypedClient<Router>({ links: [link] }).query(question, input, { signal });
    } catch (error) {
      if (signal.aborted) throw late();
      throw isTRPCClientError<Router>(error) ? translate(entry, question, error, response) : error;
    } finally {
      if (!signal.aborted) silence.ended();
    }
  }

  return createTRPCRecursiveProxy<WorldReader>(({ path, args: [input] }) =>
    silence.wait(ask(path.join("."), input), timeoutMs, late),
  );
}

function failure({ id, readerUrl }: WorldEntry, kind: ProblemKind, what: string): WorldError {
  return new WorldError(id, kind, `The reader of the world ${id}, at ${readerUrl}, ${what}`);
}

function translate(
  entry: WorldEntry,
  question: string,
  error: TRPCClientError<Router>,
  response?: Response,
): TRPCError {
  const { data, message, meta } = error;
  if (!response) return failure(entry, "down", `can't be reached (${rootCause(error)}).`);
  const version = response.headers.get(VERSION_HEADER);
  const wrongAddress = (why: string) =>
    new WorldError(entry.id, "wrong_address", `The readerUrl of the world ${entry.id} is wrong. ${why}`);
  if (version === null) {
    // A proxy answers for a reader that is down.
    if (response.status >= 500) return failure(entry, "down", `can't be reached (HTTP ${response.status}).`);
    return wrongAddress(`${entry.readerUrl} answers HTTP ${response.status}, and is not a Sexton reader.`);
  }

  const versions = `It runs Sexton ${version}, and this is Sexton ${VERSION}.`;
  if (response.status === 401) return failure(entry, "token", "doesn't accept the staff token.");
  if (response.status === 409 && !data) return wrongAddress(`${messageIn(meta?.responseJSON)}.`);
  if (response.status === 404 && !data) return wrongAddress(`${entry.readerUrl} has a path that the reader lacks.`);
  if (response.ok) return failure(entry, "down", `broke off its answer (${rootCause(error)}).`);
  if (!data) return failure(entry, "fault", `refused the question. ${messageIn(meta?.responseJSON)}.`);
  if (data.unknownQuestion) return failure(entry, "version", `doesn't know the question ${question}. ${versions}`);
  if (data.issues && version !== VERSION) {
    const fields = data.issues.map(({ path }) => path.join(".") || "input").join(", ");
    return failure(entry, "version", `refused the ${fields} of the question ${question}. ${versions}`);
  }
  if (data.issues)
    return new TRPCError({ code: data.code, cause: new ZodRealError(data.issues as ZodError["issues"]) });
  if (data.forUser) return new TRPCError({ code: data.code, cause: new UserError(message) });
  if (data.code === "INTERNAL_SERVER_ERROR") return failure(entry, "fault", "hit a fault. Its log has the details.");
  return new TRPCError({ code: data.code, message });
}

const messageIn = (body: unknown) => (body instanceof Object && "message" in body ? String(body.message) : "No reason");

function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return "code" in error ? String(error.code) : error.message;
}
