const isVariable = (color: string) => color.startsWith("--");

export const cssColor = (color: string) => (isVariable(color) ? `var(${color})` : color);

/** A canvas knows no variables, so this looks the colour up as it is now. */
export function canvasColor(color: string, opacity = 1): string {
  const resolved = isVariable(color) ? getComputedStyle(document.documentElement).getPropertyValue(color) : color;
  return opacity === 1 ? resolved : `color-mix(in srgb, ${resolved} ${opacity * 100}%, transparent)`;
}

/** Calls `listener` when the member, or their system, changes the theme. Returns the way to stop. */
export function watchTheme(listener: () => void): () => void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = new MutationObserver(listener);
  system.addEventListener("change", listener);
  chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => {
    system.removeEventListener("change", listener);
    chosen.disconnect();
  };
}
