import type { Project } from '../../config/project';
import type { History } from './history';
import { PERIOD_MS } from './schema';

export interface Counts {
  calls: number;
  delegations: number;
  lookups: number;
  violations: number;
  denied: number;
  breakers_opened: number;
}

/** Denied calls that one rule covers, with the latest of them. */
export interface Denials {
  count: number;
  summary: string;
  reason: string;
  rule?: string;
}

/** A project's counts from `from` up to but excluding `to`. Both times must be multiples of `PERIOD_MS`. */
export function countsBetween({ database }: History, project: Project, from: number, to: number): Counts {
  const sql = `SELECT total(calls) AS calls, total(calls * is_delegation) AS delegations,
                 total(calls * (class = 'single-lookup')) AS lookups,
                 total(calls * (violation NOT IN ('', 'breaker'))) AS violations,
                 total(calls * (outcome = 'deny')) AS denied, total(calls * opened_breaker) AS breakers_opened
               FROM tallies WHERE period >= ? AND period < ? AND project = ?`;
  return database.prepare(sql).get(from / PERIOD_MS, to / PERIOD_MS, project.root) as Counts;
}

/** The calls most often denied in a project since `from`. */
export function mostDenied({ database }: History, project: Project, from: number, limit: number): Denials[] {
  const sql = `SELECT denied.count, summary, reason, rule FROM (
                 SELECT sum(calls) AS count, allow_rule AS rule, max(last_call) AS id FROM tallies
                 WHERE period >= ? AND project = ? AND outcome = 'deny' GROUP BY allow_rule ORDER BY count DESC, rule LIMIT ?
               ) AS denied JOIN calls USING (id) ORDER BY denied.count DESC, rule`;
  return database.prepare<unknown[], Denials>(sql).all(from / PERIOD_MS, project.root, limit);
}

/** The tools that the hook has let pass in any project because it doesn't know them, most used first. */
export function unknownTools({ database }: History, limit: number): { tool: string; calls: number }[] {
  const sql = `SELECT unknown_tool AS tool, sum(calls) AS calls FROM tallies WHERE unknown_tool != ''
               GROUP BY tool ORDER BY calls DESC, tool LIMIT ?`;
  return database.prepare<[number], { tool: string; calls: number }>(sql).all(limit);
}
