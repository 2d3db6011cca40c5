// What `sexton reader` and those who ask it agree on. It loads no storage.
import sexton from "../../../package.json" with { type: "json" };

export const VERSION: string = sexton.version;
/** On each of a reader's answers, which also tells a reader from whatever else is at an address. */
export const VERSION_HEADER = "Sexton-Version";
/** A question is a POST to this path and its name, such as `/trpc/world.status`. */
export const READER_PATH = "/trpc";
