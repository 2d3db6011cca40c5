import { existsSync } from "node:fs";
import { closingAfter, connect, sqliteCode } from "./connect.ts";
import { dataFiles } from "./files.ts";

/** The id of the world in a folder, in any format. Undefined if there is none, or it is too damaged to say. */
export function readFolderWorldId(dataDir: string): string | undefined {
  const file = dataFiles(dataDir).world;
  if (!existsSync(file)) return undefined;
  try {
    return closingAfter(connect(file, { readonly: true }), ({ $client }) =>
      $client.prepare<[], string>("select world_id from world").pluck().get(),
    );
  } catch (error) {
    if (sqliteCode(error)) return undefined;
    throw error;
  }
}
