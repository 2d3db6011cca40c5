"use client";

import { type UseQueryStatesKeysMap, useQueryStates, type Values } from "nuqs";
import { usePaging } from "./paged-table";

/** With the filters that aren't set left out, as a procedure takes them. */
type SetValues<Filters> = { [Key in keyof Filters]?: NonNullable<Filters[Key]> };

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
        void setFilters((current) => ({ ...current, [key]: value }));
      },
    }),
    clear() {
      paging.reset();
      void setFilters(null);
    },
  };
}
