// Deaths and gravestones are stored under the numbers in their ids.
import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { serialIn } from "../ledger/rows.ts";

export const deathIdOf = (number: number) => `death_${number}`;
export const gravestoneIdOf = (number: number) => `gravestone_${number}`;

/** No record has the number 0, which any other text gives. */
export const deathNumberOf = (id: string) => serialIn(id, "death");
export const gravestoneNumberOf = (id: string) => serialIn(id, "gravestone");

/** For a join from a column that holds a death's id as text. */
export const deathNumberIn = (column: SQLWrapper): SQL => sql`cast(substr(${column}, 7) as integer)`;
