import type { Bus } from './bus.ts';
import { subjects } from './subjects.ts';

const GATHER_MS = 100;

const due = new WeakSet<Bus>();

/** Says that someone's lists may have changed, and not whose. However much happens, a process says so ten times a second at most. */
export function announceListsChanged(bus: Bus): void {
  if (due.has(bus)) return;
  due.add(bus);
  setTimeout(() => {
    due.delete(bus);
    bus.publish(subjects.listsChanged);
  }, GATHER_MS).unref();
}

export const onListsChanged = (bus: Bus, listener: () => void): (() => void) =>
  bus.subscribe(subjects.listsChanged, listener);
