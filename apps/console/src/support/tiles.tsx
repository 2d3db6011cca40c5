import { IdLink } from "../ui/links";

/** "12, -4", as positions are shown. */
export const formatTile = (tileKey: string) => tileKey.replace("_", ", ");

export function TileLink({ tileKey }: { tileKey: string }) {
  return (
    <IdLink kind="pile" id={tileKey}>
      <span className="whitespace-nowrap">{formatTile(tileKey)}</span>
    </IdLink>
  );
}
