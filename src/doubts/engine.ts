export const engineDoubts = {
  stated: ({ reason }: { reason: string }) => reason,
};
