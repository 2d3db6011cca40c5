import {
  commandSchema,
  deathViewSchema,
  eventSchema,
  gravestoneViewSchema,
  groundItemViewSchema,
  pileViewSchema,
  playerViewSchema,
  refusalSchema,
  resourceViewSchema,
  snapshotSchema,
  successSchemas,
} from "@sexton/sim";
import { z } from "zod";
import { faultSchema } from "../engine/faults.ts";
import { API_PATHS } from "./openapi-paths.ts";

const DESCRIPTION = `A game server sends commands, which run in the next tick, and follows the events that they cause.
Clients must ignore fields, event types and codes that they don't know. A command with an unknown field is refused.`;

const errorSchema = z.object({ code: z.string(), message: z.string() });

const auditEntrySchema = z.object({
  tick: z.int(),
  timeMs: z.int(),
  action: z.string(),
  playerId: z.string().optional(),
  deathId: z.string().optional(),
  actor: z.string().optional(),
  reason: z.string().optional(),
  ticket: z.string().optional(),
  approvedBy: z.string().optional(),
  success: z.boolean(),
  failureReason: z.string().optional(),
});

/** The worker's API in OpenAPI 3.1. Its schemas are generated from those that validate and type the real thing. */
export function openApiDocument() {
  return {
    openapi: "3.1.0",
    info: { title: "Sexton worker", version: "1", description: DESCRIPTION },
    security: [{ token: [] }],
    paths: API_PATHS,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "The game token, or the staff token, which may do more" },
      },
      schemas: componentSchemas(),
    },
  };
}

/** `player.kill` and `ITEM_DROPPED` become `PlayerKill` and `ItemDropped`, which code generators can use as names. */
function pascalCase(type: string): string {
  const words = type.includes(".") ? type.split(".") : type.toLowerCase().split("_");
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

const uri = (name: string) => `#/components/schemas/${name}`;

function componentSchemas() {
  const commands = commandSchema.options.map((schema) => member(schema, "Command"));
  const events = eventSchema.options.map((schema) => member(schema, "Event"));
  const successes = Object.entries(successSchemas).map(([type, schema]) => ({
    name: `${pascalCase(type)}Result`,
    // `describe` makes a copy, so commands that share one shape of result each get a name of their own.
    schema: schema.describe(`What \`${type}\` answers when it succeeds`),
  }));
  const named: Record<string, z.ZodType> = {
    ...Object.fromEntries([...commands, ...successes, ...events].map(({ name, schema }) => [name, schema])),
    Refusal: refusalSchema,
    Player: playerViewSchema,
    Death: deathViewSchema,
    Gravestone: gravestoneViewSchema,
    GroundItem: groundItemViewSchema,
    Pile: pileViewSchema,
    Resource: resourceViewSchema,
    Snapshot: snapshotSchema,
    AuditEntry: auditEntrySchema,
    Fault: faultSchema,
    Error: errorSchema,
  };
  return {
    Command: unionByType(commands),
    Result: { anyOf: [...successes.map(({ name }) => name), "Refusal"].map((name) => ({ $ref: uri(name) })) },
    Event: unionByType(events),
    ...toJsonSchemas(named),
  };
}

function member(schema: z.ZodType & { shape: { type: { value: string } } }, suffix: string) {
  const type = schema.shape.type.value;
  return { type, name: pascalCase(type) + suffix, schema };
}

function unionByType(members: { type: string; name: string }[]) {
  return {
    oneOf: members.map(({ name }) => ({ $ref: uri(name) })),
    discriminator: {
      propertyName: "type",
      mapping: Object.fromEntries(members.map(({ type, name }) => [type, uri(name)])),
    },
  };
}

function toJsonSchemas(named: Record<string, z.ZodType>) {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(named)) registry.add(schema, { id });
  // As input, a strict object forbids other fields and a plain one allows them: right for commands and for answers.
  const { schemas } = z.toJSONSchema(registry, { uri, io: "input" });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $id: _id, $schema: _dialect, ...schema }]) => [name, schema]),
  );
}
