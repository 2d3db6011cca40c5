export const TICK_BUDGET_SECONDS = 0.6;

/** The PromQL that dashboards share, for the worlds that `worldMatcher` selects. */
function queriesFor(worldMatcher: string) {
  const metric = (name: string, ...matchers: string[]) => `sexton_${name}{${[worldMatcher, ...matchers].join(", ")}}`;
  const perSecond = (name: string, by = "world", ...matchers: string[]) =>
    `sum by (${by}) (rate(${metric(name, ...matchers)}[$__rate_interval]))`;
  return {
    metric,
    perSecond,
    /** By world alone, so that a worker which moves to another address stays one line. */
    gauge: (name: string) => `max by (world) (${metric(name)})`,
    /** No value until there has been a recount, since the 0 before it proves nothing. */
    imbalance: `max by (world) (${metric("ledger_imbalance")} unless ${metric("ledger_check_timestamp_seconds")} == 0)`,
    perMinute: (name: string, by = "world") => `60 * ${perSecond(name, by)}`,
    quantile: (quantile: number, histogram: string, by = "world") =>
      `histogram_quantile(${quantile}, ${perSecond(`${histogram}_bucket`, `${by}, le`)})`,
    /** Measured at the scrape, so that it doesn't rise between scrapes. No value until the first occurrence. */
    secondsSince: (name: string) => `max by (world) (timestamp(${metric(name)}) - (${metric(name)} > 0))`,
  };
}

export const ONE_WORLD = queriesFor('world="$world"');
export const MANY_WORLDS = queriesFor('world=~"$world"');
