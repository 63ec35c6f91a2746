import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { ticketSchema } from '../../../contract/session-schemas';
import { route } from '../routing/route';
import { TICKET_SECONDS } from '../routing/viewers';

const PULSE_MS = 1000;

export const DASHBOARD_ROUTES = [
  route({
    method: 'post',
    path: '/dashboard/tickets',
    summary: 'Make a ticket that opens the dashboard once, at /#ticket=TICKET',
    only: 'owner',
    reply: ticketSchema,
    handle: ({ coordinator }) => ({ ticket: coordinator.viewers.newTicket(), expires_in_seconds: TICKET_SECONDS }),
  }),
  // The page waits on this instead of a timer: a hidden tab's timers are so slow that the coordinator would idle out.
  route({
    method: 'get',
    path: '/dashboard/pulse',
    summary: 'Answer after a second. This paces the dashboard and keeps the coordinator up',
    only: 'owner',
    reply: z.object({}),
    handle: () => delay(PULSE_MS, {}),
  }),
];
