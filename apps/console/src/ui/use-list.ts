"use client";

import { type UseQueryStatesKeysMap, useQueryStates, type Values } from "nuqs";
import { usePaging } from "./paged-table";

/** With the filters that aren't set left out, as a procedure takes them. */
type SetValues<Filters> = { [Key in keyof Filters]?: NonNullable<Filters[Key]> };

/** Setting or clearing a filter is a step that Back undoes. Changing one is not, or each key typed would be a step. */
export const historyFor = (before: unknown, after: unknown) =>
  ({ history: (before === null) === (after === null) ? "replace" : "push" }) as const;

/** A list's filters and page, all in the URL. Changing a filter goes back to the first page. */
export function useList<Parsers extends UseQueryStatesKeysMap>(parsers: Parsers) {
  const [filters, setFilters] = useQueryStates(parsers);
  const paging = usePaging();
  const set = Object.entries(filters).filter(([, value]) => value !== null);
  return {
    paging,
    // Object.fromEntries forgets the keys, which are the parsers' own.
    filters: Object.fromEntries(set) as SetValues<Values<Parsers>>,
    filtered: set.length > 0,
    /** The `value` and `onChange` of one filter's control. */
    bind: <Key extends keyof Parsers>(key: Key) => ({
      value: filters[key],
      onChange(value: Values<Parsers>[Key]) {
        paging.reset();
        void setFilters((current) => ({ ...current, [key]: value }), historyFor(filters[key], value));
      },
    }),
    clear() {
      paging.reset();
      void setFilters(null, { history: "push" });
    },
  };
}
