import { channel } from 'node:diagnostics_channel';
import { FAULT_POINTS } from '@muster/contracts';

const points = channel(FAULT_POINTS);

export const faultPoint = (name: string): void => points.publish(name);
