import type { Route } from '../routing/route';
import { CHANGE_ROUTES } from './changes';
import { CONTROL_ROUTES } from './control';
import { DASHBOARD_ROUTES } from './dashboard';
import { REPORT_ROUTES } from './reports';

export const ROUTES: Route[] = [...CONTROL_ROUTES, ...REPORT_ROUTES, ...CHANGE_ROUTES, ...DASHBOARD_ROUTES];
