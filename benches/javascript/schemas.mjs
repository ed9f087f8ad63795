// The benchmark's tools in Zod, plain and compiled.

import * as z from "zod";

export const searchArgs = z.strictObject({
  keyword: z.string().min(1),
  limit: z.int().min(1).max(50).default(10),
});

const action = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("move"),
    column: z.int().min(0).max(100),
    row: z.int().min(0).max(10000),
  }),
  z.strictObject({ kind: z.literal("comment"), text: z.string().max(500) }),
]);

const ticket = z.strictObject({
  id: z.string().regex(/^[A-Z]{2,5}-[0-9]{1,6}$/),
  title: z.string().min(1).max(200),
  priority: z.enum(["low", "normal", "high"]),
  hours: z.number().min(0).max(1000),
  labels: z.array(z.string().max(50)).max(10),
  owner: z.strictObject({ name: z.string().min(1), notify: z.boolean() }),
  action,
});

export const updateArgs = z.strictObject({
  project: z.string().min(1),
  tickets: z.array(ticket).max(1000),
});

export const search = z.compile(searchArgs, { strict: true });
export const update = z.compile(updateArgs, { strict: true });
