"use client";

import { api } from "../ui/api";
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

export function SignInForm({ destination }: { destination: string }) {
  async function submit(field: FieldReader) {
    await api.session.signIn.mutate({ email: field("email"), password: field("password") });
    location.replace(destination);
  }
  return (
    <Form onSubmit={submit}>
      <TextField name="email" label="Email" type="email" autoComplete="username" autoFocus />
      <TextField name="password" label="Password" type="password" autoComplete="current-password" />
      <FormFailure />
      <SubmitButton>Sign in</SubmitButton>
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
