export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

/** A cookie, so that the server paints the first frame in the right colours. */
export const THEME_COOKIE = "sexton-theme";

export const toTheme = (text: string | undefined): Theme => THEMES.find((theme) => theme === text) ?? "system";
