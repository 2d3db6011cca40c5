import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { THEME_COOKIE, toTheme } from "../frame/theme";
import "@fontsource-variable/inter";
import "./theme.css";

export const metadata = { robots: { index: false } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" data-theme={toTheme((await cookies()).get(THEME_COOKIE)?.value)}>
      <body>{children}</body>
    </html>
  );
}
