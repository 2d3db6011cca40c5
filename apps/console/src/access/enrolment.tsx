"use client";

import { focusManager } from "@tanstack/react-query";
import { useState } from "react";
import { renderSVG } from "uqr";
import { api, queryClient } from "../ui/api";
import { Button, buttonClass } from "../ui/button";
import { type FieldReader, Form, FormFailure, SubmitButton, TextField } from "../ui/form";
import { CurrentPasswordField, SignOutForm } from "./forms";

/** Confirming replaces the session. A poll that still carried the old cookie would reload the page, codes and all. */
async function withoutPolling<T>(work: () => Promise<T>): Promise<T> {
  focusManager.setFocused(false);
  try {
    await queryClient.cancelQueries();
    return await work();
  } finally {
    focusManager.setFocused(undefined);
  }
}

/** The password, then the QR code and a first code from it, then the backup codes. */
export function Enrolment({ done }: { done: () => void }) {
  const [uri, setUri] = useState<string>();
  const [backupCodes, setBackupCodes] = useState<string[]>();
  const begin = async (field: FieldReader) =>
    setUri(await api.session.beginSecondFactor.mutate({ current: field("current") }));
  const confirm = async (field: FieldReader) =>
    setBackupCodes(await withoutPolling(() => api.session.confirmSecondFactor.mutate({ code: field("code") })));

  if (backupCodes) return <BackupCodes codes={backupCodes} done={done} />;
  return (
    <Form onSubmit={uri ? confirm : begin}>
      {uri ? <Secret uri={uri} /> : <CurrentPasswordField />}
      <FormFailure />
      <SubmitButton>{uri ? "Turn on" : "Continue"}</SubmitButton>
    </Form>
  );
}

function Secret({ uri }: { uri: string }) {
  const image = `data:image/svg+xml,${encodeURIComponent(renderSVG(uri, { border: 4 }))}`;
  const key = new URL(uri).searchParams.get("secret")?.replace(/.{4}(?!$)/g, "$& ");
  return (
    <>
      <p>Scan this with an authenticator app, or type the key into it.</p>
      <img src={image} alt="QR code for an authenticator app" className="mx-auto size-52 rounded-md border" />
      <code className="select-all text-center font-mono text-muted text-xs">{key}</code>
      <TextField
        name="code"
        label="Code"
        hint="The six digits that the app now shows."
        inputMode="numeric"
        autoComplete="one-time-code"
        autoFocus
      />
    </>
  );
}

export function BackupCodes({ codes, done }: { codes: string[]; done: () => void }) {
  const file = `data:text/plain,${encodeURIComponent(`${codes.join("\n")}\n`)}`;
  return (
    <div className="flex flex-col gap-4">
      <p role="status">
        Keep these backup codes somewhere safe. Each stands in for the app once, and they are not shown again.
      </p>
      <ul
        aria-label="Backup codes"
        className="grid grid-cols-2 gap-1.5 rounded-md border bg-subtle p-3 text-center font-mono"
      >
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div className="flex justify-end gap-2">
        <a href={file} download="sexton-backup-codes.txt" className={buttonClass()}>
          Download
        </a>
        <Button variant="primary" onClick={done}>
          Done
        </Button>
      </div>
    </div>
  );
}

/** For someone who can do nothing else yet. */
export function RequiredEnrolment({ destination }: { destination: string }) {
  return (
    <div className="flex flex-col gap-2">
      <Enrolment done={() => location.replace(destination)} />
      <SignOutForm />
    </div>
  );
}
