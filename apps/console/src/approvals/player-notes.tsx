"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, LIVE_LIST, trpc } from "../ui/api";
import { Button } from "../ui/button";
import { Form, FormFailure, SubmitButton, TextAreaField } from "../ui/form";
import { Section } from "../ui/page";
import { usePaging } from "../ui/paged-table";
import { QueryView } from "../ui/query-view";
import { useCan } from "../ui/status";
import { Time } from "../ui/time";
import { useCommandId } from "../ui/use-command-id";
import { WorldBadge } from "../ui/worlds";

export function PlayerNotes({ playerId }: { playerId: string }) {
  const paging = usePaging("notes");
  const query = useQuery(trpc.approvals.notes.queryOptions({ playerId, cursor: paging.cursor }, LIVE_LIST));
  return (
    <Section title="Staff notes" flush>
      {useCan("writeNotes") && <NoteForm playerId={playerId} added={paging.reset} />}
      <QueryView query={query}>
        {({ rows, nextCursor }) => (
          <>
            {rows.length === 0 && <p className="px-4 py-3 text-muted">No notes on this player.</p>}
            <ul className="divide-y">
              {rows.map(({ id, worldId, author, timeMs, text }) => (
                <li key={id} className="px-4 py-2.5">
                  <p className="text-muted text-xs">
                    <bdi className="font-medium text-ink">{author}</bdi> · <Time timeMs={timeMs} />{" "}
                    <WorldBadge id={worldId} />
                  </p>
                  <p className="wrap-anywhere mt-0.5 whitespace-pre-wrap">{text}</p>
                </li>
              ))}
            </ul>
            {(nextCursor !== null || paging.cursor !== undefined) && (
              <div className="flex justify-end gap-2 border-t px-4 py-2">
                <Button size="small" disabled={paging.cursor === undefined} onClick={paging.previous}>
                  Newer
                </Button>
                <Button
                  size="small"
                  disabled={nextCursor === null}
                  onClick={() => nextCursor && paging.next(nextCursor)}
                >
                  Older
                </Button>
              </div>
            )}
          </>
        )}
      </QueryView>
    </Section>
  );
}

function NoteForm({ playerId, added }: { playerId: string; added: () => void }) {
  const [text, setText] = useState("");
  const withCommandId = useCommandId();
  const queryClient = useQueryClient();

  async function submit() {
    await withCommandId((commandId) => api.approvals.addNote.mutate({ commandId, playerId, text }));
    setText("");
    added();
    await queryClient.invalidateQueries(trpc.approvals.notes.pathFilter());
  }

  return (
    <Form onSubmit={submit} className="flex flex-col gap-2 border-b p-4">
      <TextAreaField
        name="text"
        label="New note"
        placeholder="All staff can read it, and it can't be edited later."
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <FormFailure />
      <SubmitButton variant="secondary" size="small" className="self-end">
        Add note
      </SubmitButton>
    </Form>
  );
}
