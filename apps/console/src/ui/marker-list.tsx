import { X } from "lucide-react";
import { Button } from "./button";
import { plural } from "./format";
import { Link } from "./links";
import { type Marker, MarkerIcon } from "./map-drawing";

/** The markers of a cluster, over a corner of their map. */
export function MarkerList({ markers, onClose }: { markers: readonly Marker[]; onClose: () => void }) {
  return (
    <div className="menu absolute top-2 left-2 z-10 flex max-h-[calc(100%-1rem)] w-64 flex-col">
      <div className="flex items-center justify-between pl-2 text-muted text-xs">
        {plural(markers.length, "marker")} here
        <Button size="small" variant="ghost" aria-label="Close the list of markers" onClick={onClose}>
          <X />
        </Button>
      </div>
      <ul aria-label="Markers here" className="overflow-y-auto">
        {markers.map(({ id, kind, label, href }) => {
          const content = (
            <>
              <MarkerIcon kind={kind} />
              <bdi className="wrap-anywhere">{label}</bdi>
            </>
          );
          return (
            <li key={id} className={href ? "" : "menu-item"}>
              {href ? (
                <Link href={href} className="menu-item hover:bg-hover focus-visible:bg-hover">
                  {content}
                </Link>
              ) : (
                content
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
