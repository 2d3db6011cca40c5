"use client";

import { useMutation } from "@tanstack/react-query";
import { Check, Ellipsis, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { useState } from "react";
import { describeFailure, trpc } from "../ui/api";
import { Link } from "../ui/links";
import { Notice } from "../ui/notice";
import { useMember } from "../ui/status";
import { THEME_COOKIE, THEMES, toTheme } from "./theme";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };
const YEAR_SECONDS = 365 * 24 * 60 * 60;

function ThemeChoice() {
  const [current, setCurrent] = useState(() => toTheme(document.documentElement.dataset.theme));
  function choose(theme: string) {
    setCurrent(toTheme(theme));
    document.documentElement.dataset.theme = theme;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
    document.cookie = `${THEME_COOKIE}=${theme}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
  }
  return (
    <DropdownMenu.RadioGroup aria-label="Theme" value={current} onValueChange={choose} className="my-1 border-y py-1">
      {THEMES.map((theme) => {
        const Icon = THEME_ICONS[theme];
        return (
          <DropdownMenu.RadioItem key={theme} value={theme} className="menu-item capitalize">
            <Icon className="size-4 text-muted" />
            {theme}
            <DropdownMenu.ItemIndicator className="ml-auto">
              <Check className="size-3.5" />
            </DropdownMenu.ItemIndicator>
          </DropdownMenu.RadioItem>
        );
      })}
    </DropdownMenu.RadioGroup>
  );
}

export function UserMenu() {
  const { name, email, role } = useMember();
  const leave = () => location.assign("/sign-in");
  const signOut = useMutation(
    trpc.session.signOut.mutationOptions({
      onSuccess: leave,
      onError: (error) => describeFailure(error).code === "UNAUTHORIZED" && leave(),
    }),
  );
  const failure = signOut.error && describeFailure(signOut.error);
  return (
    <>
      {failure && failure.code !== "UNAUTHORIZED" && (
        <Notice tone="bad">You are still signed in. {failure.message}</Notice>
      )}
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger className="flex items-center gap-2 rounded-md p-1.5 text-left hover:bg-hover">
          <span
            aria-hidden
            className="grid size-7 shrink-0 place-items-center rounded-full border bg-surface font-medium text-xs uppercase"
          >
            {[...name][0]}
          </span>
          <span className="min-w-0 flex-1">
            <span className="block wrap-anywhere font-medium">{name}</span>
            <span className="block text-muted text-xs capitalize">{role}</span>
          </span>
          <Ellipsis className="size-4 shrink-0 text-muted" />
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content side="top" align="start" sideOffset={4} className="menu">
            <DropdownMenu.Label className="px-2 py-1 text-muted text-xs">{email}</DropdownMenu.Label>
            <ThemeChoice />
            <DropdownMenu.Item asChild className="menu-item">
              <Link href="/account">
                <UserRound className="size-4 text-muted" />
                Account and password
              </Link>
            </DropdownMenu.Item>
            <DropdownMenu.Item className="menu-item" onSelect={() => signOut.mutate()}>
              <LogOut className="size-4 text-muted" />
              Sign out
            </DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
    </>
  );
}
