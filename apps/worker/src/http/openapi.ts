import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import {
  auditRecordSchema,
  commandSchema,
  commandsAnswerSchema,
  deathViewSchema,
  errorSchema,
  eventSchema,
  faultSchema,
  gravestoneViewSchema,
  groundItemViewSchema,
  keyChangeSchema,
  pileViewSchema,
  playerViewSchema,
  ROUTES,
  refusalSchema,
  resourceViewSchema,
  resultSchema,
  snapshotSchema,
  successesByType,
  workerKeySchema,
} from "@sexton/protocol";
import { z } from "zod";

const DESCRIPTION = `A game server sends commands, which run in the next tick, and follows the events that they cause.
Clients must ignore fields, event types and codes that they don't know. A command with an unknown field is refused.`;

/** The worker's API in OpenAPI 3.1. */
export function openApiDocument() {
  const api = new OpenAPIHono();
  const names = z.registry<{ id: string }>();
  for (const [id, schema] of namedSchemas()) names.add(schema, { id });
  for (const [operationId, route] of Object.entries<RouteConfig>(ROUTES)) {
    api.openAPIRegistry.registerPath({ ...withReferences(route, names, capitalised(operationId)), operationId });
  }
  return {
    ...api.getOpenAPI31Document({
      openapi: "3.1.0",
      info: { title: "Sexton worker", version: "1", description: DESCRIPTION },
      security: [{ token: [] }],
    }),
    components: {
      securitySchemes: {
        token: {
          type: "http",
          scheme: "bearer",
          description: "A named key, the game token, or the staff token, which may do more",
        },
      },
      schemas: jsonSchemas(names),
    },
  };
}

type Names = z.core.$ZodRegistry<{ id: string }>;
type Content = NonNullable<NonNullable<RouteConfig["request"]>["body"]>["content"];

const JSON_TYPE = "application/json";
const uri = (name: string) => `#/components/schemas/${name}`;

/**
 * Refers to each JSON body by a name, which is the operation's unless it has one. The library would name only schemas
 * made with its own `.openapi()`, and the protocol can't load it.
 */
function withReferences(route: RouteConfig, names: Names, operation: string): RouteConfig {
  const refer = <Part extends object>(part: Part & { content?: Content }, id: string): Part => {
    const media = part.content?.[JSON_TYPE];
    const schema = media && "schema" in media ? media.schema : undefined;
    if (!(schema instanceof z.ZodType)) return part;
    if (!names.has(schema)) names.add(schema, { id });
    return {
      ...part,
      content: { ...part.content, [JSON_TYPE]: { schema: { $ref: uri(names.get(schema)?.id ?? id) } } },
    };
  };
  const { request, responses } = route;
  return {
    ...route,
    request: { ...request, body: request?.body && refer(request.body, `${operation}Request`) },
    responses: Object.fromEntries(
      Object.entries(responses).map(([status, response]) => [status, refer(response, `${operation}Answer`)]),
    ),
  };
}

function jsonSchemas(names: Names) {
  // As input, a strict object forbids other fields and a plain one allows them: right for commands and for answers.
  const { schemas } = z.toJSONSchema(names, {
    uri,
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === commandSchema) jsonSchema.discriminator = byType(commandSchema, "Command");
      if (zodSchema === eventSchema) jsonSchema.discriminator = byType(eventSchema, "Event");
    },
  });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $id: _id, $schema: _dialect, ...schema }]) => [name, schema]),
  );
}

function byType({ options }: typeof commandSchema | typeof eventSchema, suffix: string) {
  const types = options.map(({ shape }) => shape.type.value);
  return {
    propertyName: "type",
    mapping: Object.fromEntries(types.map((type) => [type, uri(pascalCase(type) + suffix)])),
  };
}

function namedSchemas(): (readonly [string, z.ZodType])[] {
  return [
    ...commandSchema.options.map((schema) => [`${pascalCase(schema.shape.type.value)}Command`, schema] as const),
    ...successesByType.map(({ type, schema }) => [`${pascalCase(type)}Result`, schema] as const),
    ...eventSchema.options.map((schema) => [`${pascalCase(schema.shape.type.value)}Event`, schema] as const),
    ...Object.entries({
      Command: commandSchema,
      Result: resultSchema,
      CommandsAnswer: commandsAnswerSchema,
      Event: eventSchema,
      Refusal: refusalSchema,
      Player: playerViewSchema,
      Death: deathViewSchema,
      Gravestone: gravestoneViewSchema,
      GroundItem: groundItemViewSchema,
      Pile: pileViewSchema,
      Resource: resourceViewSchema,
      Snapshot: snapshotSchema,
      AuditEntry: auditRecordSchema,
      Fault: faultSchema,
      Key: workerKeySchema,
      KeyChange: keyChangeSchema,
      Error: errorSchema,
    }),
  ];
}

/** `player.kill` and `ITEM_DROPPED` become `PlayerKill` and `ItemDropped`, which code generators can use as names. */
function pascalCase(type: string): string {
  const words = type.includes(".") ? type.split(".") : type.toLowerCase().split("_");
  return words.map(capitalised).join("");
}

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
