"use client";

import { CircleAlert } from "lucide-react";
import { Button } from "../../ui/button";
import { Page } from "../../ui/page";
import { Empty } from "../../ui/query-view";

export default function PageFault({ error }: { error: Error }) {
  return (
    <Page title="Something went wrong">
      <div className="card" role="alert">
        <Empty icon={CircleAlert} title="This page couldn't be shown">
          <p>{error.message}</p>
          <Button className="mt-3 text-ink" onClick={() => location.reload()}>
            Reload
          </Button>
        </Empty>
      </div>
    </Page>
  );
}
