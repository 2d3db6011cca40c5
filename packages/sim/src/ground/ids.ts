export function groundEntityId(serial: number): string {
  return `ground_${serial}`;
}

/** The inverse of `groundEntityId`. No stack has the serial 0, which any other text gives. */
export function groundSerial(entityId: string): number {
  return Number(/^ground_([1-9]\d*)$/.exec(entityId)?.[1] ?? 0);
}
