"use client";

import { CircleAlert } from "lucide-react";
import { Button } from "../../ui/button";
import { Page } from "../../ui/page";
import { Empty } from "../../ui/query-view";
import { useFleet } from "../../ui/status";

export default function PageFault({ error }: { error: Error }) {
  const { versions } = useFleet();
  return (
    <Page title="Something went wrong">
      <div className="card" role="alert">
        <Empty icon={CircleAlert} title="This page couldn't be shown">
          <p>{error.message}</p>
          {versions && (
            <p>
              This world's reader runs Sexton {versions.reader}, and the console runs Sexton {versions.console}. The
              page may need them to match.
            </p>
          )}
          <Button className="mt-3 text-ink" onClick={() => location.reload()}>
            Reload
          </Button>
        </Empty>
      </div>
    </Page>
  );
}
