"use client";

import { useState } from "react";
import { api, describeFailure } from "../ui/api";
import { type FieldReader, Form, FormFailure, SubmitButton, TextField } from "../ui/form";

export function NewPasswordField({ label }: { label: string }) {
  return (
    <TextField
      name="password"
      label={label}
      type="password"
      autoComplete="new-password"
      hint="At least 12 characters."
    />
  );
}

export function CurrentPasswordField() {
  return <TextField name="current" label="Current password" type="password" autoComplete="current-password" />;
}

export function SignInForm({ destination }: { destination: string }) {
  const [needsCode, setNeedsCode] = useState(false);
  async function submit(field: FieldReader) {
    try {
      await api.session.signIn.mutate({ email: field("email"), password: field("password"), code: field("code") });
      location.replace(destination);
    } catch (error) {
      // Being asked for a code is the next step, and no failure.
      if (needsCode || !describeFailure(error).fieldErrors.code) throw error;
      setNeedsCode(true);
    }
  }
  return (
    <Form onSubmit={submit}>
      <TextField name="email" label="Email" type="email" autoComplete="username" autoFocus />
      <TextField name="password" label="Password" type="password" autoComplete="current-password" />
      {needsCode && (
        <TextField
          name="code"
          label="Code"
          hint="From your authenticator app, or a backup code."
          autoComplete="one-time-code"
          autoCapitalize="none"
          autoFocus
        />
      )}
      <FormFailure />
      <SubmitButton>Sign in</SubmitButton>
    </Form>
  );
}

export function SingleSignOnForm({ provider, destination }: { provider: string; destination: string }) {
  const submit = async () => location.assign(await api.session.beginSingleSignOn.mutate({ destination }));
  return (
    <Form onSubmit={submit}>
      <SubmitButton className="h-auto min-h-8 whitespace-normal!">Continue with {provider}</SubmitButton>
      <FormFailure />
    </Form>
  );
}

/** It takes a click, so that a chat program's preview of the link doesn't use it up. */
export function LinkForm({ token }: { token: string }) {
  async function submit() {
    await api.session.signInByLink.mutate({ token });
    location.replace("/");
  }
  return (
    <Form onSubmit={submit}>
      <FormFailure />
      <SubmitButton>Sign in</SubmitButton>
    </Form>
  );
}

export function SignOutForm() {
  async function submit() {
    await api.session.signOut.mutate().catch((error) => {
      if (describeFailure(error).code !== "UNAUTHORIZED") throw error;
    });
    location.reload();
  }
  return (
    <Form onSubmit={submit}>
      <FormFailure />
      <SubmitButton variant="ghost">Sign out</SubmitButton>
    </Form>
  );
}

export function SetupForm({ token }: { token: string }) {
  async function submit(field: FieldReader) {
    await api.session.setUp.mutate({ token, name: field("name"), email: field("email"), password: field("password") });
    location.replace("/");
  }
  return (
    <Form onSubmit={submit}>
      <TextField
        name="name"
        label="Name"
        autoComplete="name"
        hint="The audit log shows your actions under it."
        autoFocus
      />
      <TextField
        name="email"
        label="Email"
        type="email"
        autoComplete="username"
        hint="You sign in with it. No mail is sent."
      />
      <NewPasswordField label="Password" />
      <FormFailure />
      <SubmitButton>Create admin</SubmitButton>
    </Form>
  );
}
