"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { trpc } from "../ui/api";
import { formatNumber } from "../ui/format";

const WHILE_TYPING = { placeholderData: keepPreviousData };

export function useItemChoices(query: string) {
  const { data, isSuccess, isPlaceholderData, error } = useQuery(trpc.lab.items.queryOptions({ query }, WHILE_TYPING));
  const choices = data?.map(({ id, name, value }) => ({ id, label: name, note: `${id} · ${formatNumber(value)}` }));
  return { choices, fresh: isSuccess && !isPlaceholderData, error };
}

export function usePlayerChoices(query: string) {
  const { data, isSuccess, isPlaceholderData, error } = useQuery(
    trpc.lab.players.queryOptions({ query }, WHILE_TYPING),
  );
  const choices = data?.map(({ playerId, name }) => ({ id: playerId, label: name, note: playerId }));
  return { choices, fresh: isSuccess && !isPlaceholderData, error };
}
