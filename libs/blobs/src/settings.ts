import { z } from 'zod';

export const BUCKET_SETTINGS = {
  MUSTER_S3_URL: z
    .string()
    .regex(/^s3:\/\/[\w.-]+(\/(?!\.+(\/|$))[\w.-]+)*\/?$/, 'must be a URL such as s3://bucket or s3://bucket/prefix')
    .optional(),
  MUSTER_S3_ENDPOINT: z.url({ protocol: /^https?$/, error: 'must be a URL such as https://s3.example.com' }).optional(),
  MUSTER_S3_REGION: z.string().default('us-east-1'),
  MUSTER_S3_ACCESS_KEY_ID: z.string().optional(),
  MUSTER_S3_SECRET_ACCESS_KEY: z.string().optional(),
};

export const BucketSettings = z.object(BUCKET_SETTINGS);
export type BucketSettings = z.infer<typeof BucketSettings>;
