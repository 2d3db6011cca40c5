/** The fields that a command uses, at any depth, as in `moves.fromSlot`. Lists, and what is inside `data`, add no name. */
function fieldsOf(value: unknown, prefix = ""): string[] {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return [...new Set(value.flatMap((entry) => fieldsOf(entry, prefix)))];
  return Object.entries(value).flatMap(([name, inner]) =>
    inner === undefined ? [] : [prefix + name, ...(name === "data" ? [] : fieldsOf(inner, `${prefix}${name}.`))],
  );
}

const WATCHED =
  /(container|slot|data|layer|instanceId|itemsKept|^equip|toPlayerId|^restoreId|FromTakers|takers\.items)$/i;

/** What an accepted command did with slots, containers, data, layers, death rules or taking back, as in `item.drop with slot`. */
export function featuresOf(command: { type: string }, result: object): string[] {
  if (command.type === "player.move" || command.type === "item.unequip" || ("skipped" in result && result.skipped))
    return [];
  const fields = [...fieldsOf(command), ...fieldsOf(result, "result.")];
  return fields.filter((field) => WATCHED.test(field)).map((field) => `ok ${command.type} with ${field}`);
}
