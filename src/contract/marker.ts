/** The variable that marks every process of an attempt. Our own background processes never carry it. */
export const MARKER_VARIABLE = 'ORCHESTRATOR_ATTEMPT';
