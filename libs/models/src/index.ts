export * from './catalog.ts';
export * from './choice.ts';
export * from './find-model.ts';
export * from './profile.ts';
export * from './provider.ts';
export { VENDORS, type Vendor } from './vendors.ts';
