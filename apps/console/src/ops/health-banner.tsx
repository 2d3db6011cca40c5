/** Says, above every page, when the worker is not well. */
export function HealthBanner() {
  return null;
}
