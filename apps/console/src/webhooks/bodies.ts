// An event in each format. Whatever a player or a member wrote goes only where a chat takes it as plain text.
import type { Format, WebhookEvent } from "@sexton/staff/webhooks";
import { worldHref } from "../ui/world-paths";
import { messageOf } from "./wording";

/** Ten of these fit in Discord's 6,000 characters, and one in a Slack field's 2,000 even if all of it is escaped. */
const LONGEST_FACT = 380;
const LONGEST_INLINE_FACT = 30;

type Timed = WebhookEvent & { queuedAtMs: number };

interface Shown {
  title: string;
  facts: [label: string, text: string][];
  url: string | undefined;
  timestamp: string;
}

/** One line, with no character that turns its neighbours round, and never cut inside a character. */
function tidy(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  return (line.length > LONGEST_FACT ? `${line.slice(0, LONGEST_FACT - 1)}…` : line).replace(/\p{Cs}/gu, "");
}

/** Escapes would leave a bare address a link. In a code span nothing counts but a backtick, so that gets a look-alike. */
const asDiscordCode = (text: string) => `\`${text.replaceAll("`", "ˋ").replace(/\\$/, "\\ ")}\``;

function forDiscord({ title, facts, url, timestamp }: Shown) {
  const fields = facts.map(([name, text]) => ({
    name,
    value: asDiscordCode(text),
    inline: text.length <= LONGEST_INLINE_FACT,
  }));
  return { allowed_mentions: { parse: [] }, embeds: [{ title, url, timestamp, fields }] };
}

const escapeForSlack = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function forSlack({ title, facts, url }: Shown) {
  const heading = url === undefined ? title : `<${escapeForSlack(url)}|${title}>`;
  const fields = facts.map(([label, text]) => ({
    type: "plain_text",
    text: `${label}: ${escapeForSlack(text)}`,
    emoji: false,
  }));
  return {
    text: title,
    unfurl_links: false,
    blocks: [{ type: "section", text: { type: "mrkdwn", text: `*${heading}*`, verbatim: true }, fields }],
  };
}

/** With no `consoleUrl` there is no link. */
export function bodyOf(event: Timed, format: Format, consoleUrl: string | null): string {
  const { type, worldId, data } = event;
  const { title, facts, path } = messageOf(event);
  const url = consoleUrl === null ? undefined : consoleUrl + worldHref(worldId ?? undefined, path);
  const timestamp = new Date(event.queuedAtMs).toISOString();
  if (format === "standard") return JSON.stringify({ type, timestamp, data: { worldId, ...data, url: url ?? null } });
  const lines = Object.entries({ World: worldId, ...facts })
    .map(([label, text]): [string, string] => [label, tidy(text ?? "")])
    .filter(([, text]) => text !== "");
  return JSON.stringify((format === "discord" ? forDiscord : forSlack)({ title, facts: lines, url, timestamp }));
}
