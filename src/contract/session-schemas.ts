import * as z from 'zod';

const session = z.object({ id: z.string(), host: z.string(), project: z.string(), last_seen: z.iso.datetime() });

const call = z.object({ id: z.number(), at: z.iso.datetime(), tool: z.string(), summary: z.string() });

const decision = call.extend({
  reason: z.string(),
  outcome: z.enum(['pass', 'advise', 'warn', 'deny', 'ask']),
  violation: z.enum(['blocked', 'repeat', 'exploration', 'breaker']).nullable(),
  count: z.number().describe('live violations after this call'),
  is_delegation: z.boolean(),
  allow_rule: z.string().nullable(),
  breaker_causes: z.array(call).nullable().describe('if this call opened the breaker, the violations that led to it'),
});

export const sessionListSchema = z.object({ sessions: z.array(session) });

export const decisionsSchema = z.object({
  session,
  decisions: z.array(decision).describe('oldest first'),
  next_cursor: z.number().nullable().describe('pass it as cursor to get older decisions'),
});

export const ticketSchema = z.object({ ticket: z.string(), expires_in_seconds: z.number() });

export type Ticket = z.infer<typeof ticketSchema>;
export type SessionSummary = z.infer<typeof session>;
export type SessionList = z.infer<typeof sessionListSchema>;
export type SessionDecision = z.infer<typeof decision>;
export type Decisions = z.infer<typeof decisionsSchema>;
