export default {
  testEnvironment: 'node',
  testMatch: ['<rootDir>/{apps,libs}/*/test/**/*.test.ts', '<rootDir>/test/**/*.test.ts'],
  // With the long ones, two cores take a quarter of an hour.
  testPathIgnorePatterns: ['/node_modules/', ...(process.env.LONG ? [] : ['\\.long\\.test\\.ts$'])],
  modulePathIgnorePatterns: ['<rootDir>/apps/[^/]+/dist/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2024',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true },
        },
      },
    ],
  },
  // Each file of test/ runs a whole Muster of its own. Many mostly wait for leases, so three fit on two cores.
  maxWorkers: 3,
  testSequencer: '<rootDir>/test/order.js',
  testTimeout: 90_000,
};
