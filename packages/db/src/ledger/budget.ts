/** Well over what a step takes on an idle machine. */
const STEP_MS = 10;

/**
 * Gives a function to call after each step of a search, which says whether to stop. It allows the steps that the time
 * should hold however long they take, so that a busy machine doesn't cut a short search to nothing.
 */
export function budgetOf(budgetMs: number): () => boolean {
  const deadline = performance.now() + budgetMs;
  let steps = 0;
  return () => ++steps * STEP_MS > budgetMs && performance.now() >= deadline;
}
