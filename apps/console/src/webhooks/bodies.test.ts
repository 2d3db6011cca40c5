import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf } from "./bodies";

const CONSOLE = "https://console.example";

const decided = (text) => ({
  type: "request.decided",
  worldId: "north",
  queuedAtMs: 0,
  data: {
    ...{ requestId: 7, kind: "restore", decision: "rejected", value: 800, grounds: [] },
    ...{ playerName: text, reason: text, ticket: text, requestedBy: text, decidedBy: text, note: text },
    items: [{ itemId: "shark", itemName: text, quantity: 1 }],
  },
});
const shaped = (text, format) => JSON.parse(bodyOf(decided(text), format, CONSOLE));

const PIECES = ["@everyone", "<!channel>", "<@&1>", "[a](https://a.example)", "`", "```", "**", "\\", "\n# ", "&", " "];
const unit = fc.constantFrom(...PIECES, "💀", "\u202e", "&".repeat(400), "💀".repeat(300));
const forAnyText = (check) => fc.assert(fc.property(fc.string({ unit, maxLength: 20 }), check), { seed: 1 });

test("Discord gets what people wrote only in code spans, with pings off, and within its limits", () => {
  forAnyText((text) => {
    const { embeds, ...rest } = shaped(text, "discord");
    const [{ fields, ...embed }] = embeds;
    expect(rest).toEqual({ allowed_mentions: { parse: [] } });
    expect(embed).toEqual({
      title: "Restore 7 was rejected",
      url: `${CONSOLE}/w/north/approvals/7`,
      timestamp: "1970-01-01T00:00:00.000Z",
    });
    for (const { value } of fields) expect(value).toMatch(/^`[^`\n\u202e\p{Cs}]{1,1022}(?<!\\)`$/u);
    expect(embed.title.length + fields.map(({ name, value }) => name + value).join("").length).toBeLessThan(6000);
  });
});

test("Slack gets what people wrote only as escaped plain text, and within its limits", () => {
  forAnyText((text) => {
    const { text: notification, blocks } = shaped(text, "slack");
    const [{ text: heading, fields }] = blocks;
    expect(notification).toBe("Restore 7 was rejected");
    expect(heading.text).toBe(`*<${CONSOLE}/w/north/approvals/7|Restore 7 was rejected>*`);
    expect(fields.length).toBeLessThanOrEqual(10);
    for (const field of fields) {
      expect(field).toMatchObject({ type: "plain_text", emoji: false });
      expect(field.text).toMatch(/^[^<>\n\p{Cs}]+$/u);
      expect(field.text.length).toBeLessThanOrEqual(2000);
    }
  });
});

test("a name can still be read in a chat, and a program gets it untouched", () => {
  const name = "@everyone <!channel> *hi*";
  expect(shaped(name, "discord").embeds[0].fields[1]).toMatchObject({ name: "Player", value: `\`${name}\`` });
  expect(shaped(name, "slack").blocks[0].fields[1].text).toBe("Player: @everyone &lt;!channel&gt; *hi*");
  expect(shaped(name, "standard").data.playerName).toBe(name);
});
