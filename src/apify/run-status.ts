const FINAL_STATUSES = ['SUCCEEDED', 'FAILED', 'TIMED-OUT', 'ABORTED'] as const;

export type FinalStatus = (typeof FINAL_STATUSES)[number];

/** Whether a run or a build has ended. */
export const isFinal = (status: string): status is FinalStatus => FINAL_STATUSES.includes(status as FinalStatus);
