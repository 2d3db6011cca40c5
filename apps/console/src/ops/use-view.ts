import type { Stretch } from "@sexton/reader";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useMemo } from "react";
import { RANGES, type Range, stretchProblem, withAftermath } from "./timing";

const PARAMETERS = {
  range: parseAsStringLiteral(RANGES),
  from: parseAsInteger,
  to: parseAsInteger,
  /** The page of the selection's deaths. */
  after: parseAsString,
};

/**
 * What the charts show and what is selected, both kept in the URL. With a `range` the charts follow the clock. A
 * selection with no range, as in a link from a death, is shown with its surroundings, however old it is.
 */
export function useView() {
  const [{ range, from, to }, setParameters] = useQueryStates(PARAMETERS, { history: "push" });
  const asked = useMemo(() => (from === null || to === null ? undefined : { fromMs: from, toMs: to }), [from, to]);
  const problem = asked && stretchProblem(asked);
  const selection = problem ? undefined : asked;
  const shown: Range | Stretch = range ?? selection ?? "15m";
  const liveRange = typeof shown === "string" ? shown : null;

  // Whole seconds, as the fields show them, so that what is read is what is restored.
  const select = ({ fromMs, toMs }: Stretch) => {
    const seconds = { from: Math.floor(fromMs / 1000) * 1000, to: Math.ceil(toMs / 1000) * 1000 };
    void setParameters({ ...seconds, range: liveRange, after: null });
  };
  return {
    shown,
    liveRange,
    selection,
    /** The ends as they stand in the URL, which may not make a stretch. */
    ends: { from, to },
    problem,
    select,
    selectWithAftermath: (stretch: Stretch) => select(withAftermath(stretch)),
    /** A typed stretch may lie anywhere, so the charts go to it. */
    setEnd: (end: "from" | "to", timeMs: number | null) =>
      void setParameters({ [end]: timeMs, range: null, after: null }, { history: "replace" }),
    clear: () => void setParameters({ from: null, to: null, after: null }),
    follow: (newRange: Range) => void setParameters({ range: newRange }),
    zoom: () => void setParameters({ range: null }),
  };
}

export type View = ReturnType<typeof useView>;
