import { integer, real, text } from "drizzle-orm/sqlite-core";

export const flag = () => integer({ mode: "boolean" }).notNull();
export const json = <T>() => text({ mode: "json" }).$type<T>();
export const coordinates = () => ({ x: real().notNull(), y: real().notNull(), z: real().notNull(), layer: text() });
