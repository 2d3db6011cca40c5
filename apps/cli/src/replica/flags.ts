// The flags and variables of `sexton replica`.
import { resolve } from "node:path";
import { UserError } from "@sexton/protocol";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addSharedFlags, dataDirOf, type SharedFlags } from "../flags/shared.ts";
import { httpUrl } from "../flags/values.ts";
import { Bucket, type ReplicaAddress } from "./bucket.ts";

export interface ReplicaFlags extends SharedFlags {
  url: Pick<ReplicaAddress, "bucket" | "path">;
  endpoint?: string;
  region?: string;
  litestream: string;
}

export function addReplicaFlags(command: Command, listed: (keyof SharedFlags)[]): Command {
  return addSharedFlags(command, listed)
    .addOption(
      new Option("--url <s3://bucket/path>", "where the replica is. Each folder needs a path of its own")
        .env("SEXTON_REPLICA_URL")
        .argParser(replicaUrl)
        .makeOptionMandatory(),
    )
    .addOption(
      new Option("--endpoint <url>", "the S3 server (default: AWS)")
        .env("SEXTON_REPLICA_ENDPOINT")
        .argParser((text) => new URL(httpUrl(text.trim())).href.replace(/\/+$/, "")),
    )
    .addOption(
      new Option("--region <name>", "the bucket's region (default: AWS_REGION, or us-east-1)").env(
        "SEXTON_REPLICA_REGION",
      ),
    )
    .addOption(
      new Option("--litestream <program>", "the Litestream to run").env("SEXTON_LITESTREAM").default("litestream"),
    );
}

export function replicaUrl(text: string): ReplicaFlags["url"] {
  const [, bucket, ...names] = text.trim().split("/").filter(Boolean);
  const isPlain = (name: string) => /^[\w-][\w.-]*$/.test(name);
  if (/^s3:\/\//i.test(text.trim()) && bucket && names.length > 0 && [bucket, ...names].every(isPlain))
    return { bucket, path: names.join("/") };
  throw new InvalidArgumentError(
    "It must be such as s3://bucket/worlds/north: a bucket and a path, of letters, digits, dots, dashes and underscores. A server goes in --endpoint.",
  );
}

export function replicaDataDirOf(flags: ReplicaFlags): string {
  const dataDir = dataDirOf(flags);
  // It hands the path to SQLite as a URI, unescaped.
  if (/[?#%]/.test(resolve(dataDir)))
    throw new UserError(`Litestream can't open a folder with ?, # or % in its path, as ${resolve(dataDir)} has.`);
  return dataDir;
}

export function bucketOf({ url, endpoint, region }: ReplicaFlags): Bucket {
  const env = litestreamEnvironment();
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey)
    throw new UserError("Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to keys that may use the replica's bucket.");
  return new Bucket(
    { ...url, endpoint, region: region ?? (env.AWS_REGION || "us-east-1") },
    { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined },
  );
}

/**
 * Litestream must reach the same bucket as Sexton does, with the same keys, so it sees no other setting of AWS's or of
 * its own. AWS_CA_BUNDLE would also break its client.
 */
export function litestreamEnvironment(env = process.env): NodeJS.ProcessEnv {
  const general = Object.entries(env).filter(([name]) => !/^(AWS|LITESTREAM|SEXTON)_/.test(name));
  // A secret that was made from a file often ends in a newline.
  const keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION"].map((name) => [
    name,
    env[name]?.trim(),
  ]);
  return { ...Object.fromEntries([...general, ...keys]), AWS_EC2_METADATA_DISABLED: "true" };
}
