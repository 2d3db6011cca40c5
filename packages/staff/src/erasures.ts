import { Erasures, perConnection } from "@sexton/sqlite";

/** The world's erasures, as far as `applyErasures` has been told of them. What is read from this file is masked by them. */
export const knownErasures = perConnection(() => new Erasures());
